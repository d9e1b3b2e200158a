"""The board's fixed words. The page gets them from the kernel, in the board's language."""

from ..core.language import Language, Phrase

_WORDS = {
    "plan": Phrase("Course plan", "选课计划"),
    "units": Phrase("{value} units", "{value} 学分"),
    "unit": Phrase("1 unit", "1 学分"),
    "demo": Phrase("Invented campus", "虚构的演示校园"),
    "rating": Phrase("★ {value} of 5 ({n})", "★ {value} / 5（{n}）"),
    "gpa": Phrase("GPA {value}", "绩点 {value}"),
    "minimum": Phrase("{grade} or better", "需 {grade} 或以上"),
    "unchosen": Phrase("{value} of them not yet chosen", "其中 {value} 学分尚未选定"),
    "room": Phrase("{value} more to be full time", "再修 {value} 学分即为全日制"),
    "after": Phrase("After {courses}.", "先修：{courses}。"),
    "after_or_with": Phrase("After or with {courses}.", "先修或同修：{courses}。"),
    "with": Phrase("With {courses}.", "同修：{courses}。"),
    "blocked": Phrase("✕ blocked", "✕ 不可行"),
    "to_check": Phrase("! check", "! 待核实"),
    "findings": Phrase("Findings", "发现的问题"),
    "has_assumption": Phrase("assumes", "有假设"),
    "added": Phrase("added", "新增"),
    "moved": Phrase("moved", "已移动"),
    "failed": Phrase("failed", "不及格"),
    "repeated": Phrase("again", "重修"),
    "key_chain": Phrase("the longest chain", "最长的先修链"),
    "key_before": Phrase("must come first", "须先修"),
    "key_with": Phrase("in the same term", "同学期修读"),
    "key_open": Phrase("a course for you to choose", "待你选定的课程"),
    "key_minimum": Phrase("≥ the grade that you need", "≥ 需要达到的成绩"),
    "key_rating": Phrase(
        "★ best-rated recent professor (ratings)", "★ 近期评分最高的教授（评分条数）"
    ),
    "key_gpa": Phrase("GPA: official (letter grades)", "绩点：官方平均绩点（字母成绩人数）"),
    "assumptions": Phrase("What this plan assumes", "本计划的前提假设"),
    "reasons": Phrase("Why each course is there", "每门课的安排理由"),
    "notes": Phrase("Notes", "说明"),
    "term": Phrase("Term", "学期"),
    "course": Phrase("Course", "课程"),
    "why": Phrase("Why", "原因"),
    "rule": Phrase("The rule", "依据"),
    "assumes": Phrase("Assumes", "前提假设"),
    "prerequisites": Phrase("Its own prerequisites", "它自己的先修要求"),
    "colon": Phrase(": ", "："),
    "changed": Phrase("Changed on the board", "在看板上所作的调整"),
    "to_repeat": Phrase(
        "Running the cell again goes on from these changes. To write them into its code, add:",
        "重新运行这个单元格会接着这些调整继续。若要把它们写进代码，请加上：",
    ),
    # The controls.
    "max_units": Phrase("Most units a term", "每学期学分上限"),
    "add_summer": Phrase("Add a summer…", "加入夏季学期…"),
    "pin": Phrase("Pin here", "固定在本学期"),
    "ban": Phrase("Ban", "排除"),
    "fail": Phrase("What if I fail this?", "如果不及格会怎样？"),
    "fail_current": Phrase("What if I fail…", "如果在修课不及格…"),
    "move_to": Phrase("Move to", "移到"),
    "move": Phrase("Move", "移动"),
    "meet": Phrase("I meet this: “{words}”", "我满足这一条：“{words}”"),
    "offers": Phrase("Courses that fit this term", "本学期可选的课程"),
    "other_choices": Phrase("Show other choices", "查看其他可选课程"),
    "looking": Phrase(
        "Looking… The first time, this may read the whole catalog, which takes two minutes.",
        "正在查找…第一次可能要读取整个课程目录，约需两分钟。",
    ),
    "no_offers": Phrase(
        "No course that we know of fits this term. Ask an advisor.",
        "就我们所知，本学期没有合适的课程。请咨询学业顾问。",
    ),
    "offers_key": Phrase(
        "Those with the least in the way come first, and then those that most students take.",
        "限制最少的课程排在前面，其次按修读人数排列。",
    ),
    "take": Phrase("Take {course}", "选 {course}"),
    "has_a_condition": Phrase("has a condition to check", "有条件待核实"),
    "afresh": Phrase("Start afresh", "重新开始"),
    "take_up": Phrase("Apply the earlier changes", "应用之前的调整"),
    "not_in_notebook": Phrase(
        "This page cannot put your latest changes into the notebook. Run the cell again before "
        "you save: it will go on from them.",
        "此页面无法把最新的调整写入笔记本。保存前请重新运行这个单元格，它会接着这些调整继续。",
    ),
    "undo": Phrase("Undo: {what}", "撤销：{what}"),
    "save_page": Phrase("Page for an advisor", "给顾问的单页"),
    "save_sheet": Phrase("xlsx", "xlsx"),
    "working": Phrase("Planning…", "正在规划…"),
    "hint": Phrase(
        "Choose a course to see why it is there, and to change it. Keys: arrows choose, Shift+← → "
        "move, P pins, B bans, F fails.",
        "选择一门课，可查看安排理由并作调整。按键：方向键选择，Shift+← → 移动，P 固定，B 排除，"
        "F 假设不及格。",
    ),
}


def words_in(language: Language) -> dict[str, str]:
    return {name: each.template(language) for name, each in _WORDS.items()}
