import pytest

import pathfinder_nb as pf
from tests.support.forums import ADVICE_THREAD, LONG_THREAD, typing
from tests.support.scripted_model import ScriptedModel, call, consult, finish

READ = [call("forum_read", topic=str(LONG_THREAD), keyword="推荐信")]


def tools(model):
    return {tool.name for tool in model.info.function_tools}


def test_the_forums_tools_need_an_opt_in_that_says_where_posts_go(demo):
    assert "forum_read" not in tools(consult(demo, ["Hello."])[1])
    with pytest.warns(pf.PathfinderWarning, match="provider"):
        both = pf.Consultation(model := ScriptedModel(["Hello."]), demo, pf.CC98(demo=True))
    both.ask("Hello")
    assert {"forum_read", "forum_search", "course"} <= tools(model)


def test_a_forum_only_consultation_cites_the_floor_as_opinion(forum):
    model = ScriptedModel(READ, finish("17 楼说：“推荐信至少提前一个月开口” [e1.2]。"))
    consultation = pf.Consultation(model, cc98=forum)
    turn = consultation.ask("我应该选什么课？有名额吗？")
    assert turn.status == "answered" and "个人看法" in turn.text and "Schedule" not in turn.text
    assert [(f.verdict, f.cell.column) for f in turn.figures] == [
        ("verified", "floor"),
        ("verified", "text"),
    ]
    assert consultation.evidence["e1"].url[2].endswith(f"/topic/{LONG_THREAD}/2#7")
    assert "course" not in tools(model) and "You advise UC Davis" not in model.info.instructions
    with pytest.raises(pf.InvalidArgumentError, match="only the forum"):
        consultation.brief(course="CALC 10A")


@pytest.mark.parametrize(
    ("claim", "ok"),
    [
        ("Floor 3 says “不要群发” [e1.3].", True),
        ("Floor 2 says “不要群发” [e1.3].", False),
        ("3 楼说“请问联系导师的邮件怎么写” [e1.3]。", False),
        ("It was posted on 2026-09-11 [e1.2].", True),
        ("It was posted on 2026-09-10 [e1.2].", False),
    ],
)
def test_the_checker_knows_floors_quoted_text_and_beijings_days(claim, ok):
    assert pf.verify(claim, {"e1": pf.CC98(demo=True).read(ADVICE_THREAD)}).ok is ok


@pytest.mark.parametrize("words", ["保研经验", "交换 选课", "CODE 30", "通识课", "学分转换"])
def test_a_brief_quotes_by_floor_and_every_quotation_checks(demo, words):
    turn = pf.Consultation(coursescope=demo).brief(forum=words)
    assert len(turn.figures) > 2 and all(figure.ok for figure in turn.figures)


def test_what_a_brief_quoted_does_not_reach_a_model_without_the_opt_in(demo):
    model = ScriptedModel([call("read_evidence", evidence_id="e2")], ["It says “x y z” [e2.1]."])
    consultation = pf.Consultation(model, demo)
    assert "个人陈述" in consultation.brief(forum="保研经验").text
    consultation.ask("Sum it up")
    assert "个人陈述" not in str(model.requests)


def test_a_missing_login_is_a_failed_look_up_that_says_so():
    consultation = pf.Consultation(ScriptedModel(READ, ["查不到。"]), cc98=pf.CC98())
    assert consultation.ask("推荐信").status == "answered"
    assert "%cc98 login" in consultation.board.doubts[0].reason


def test_the_magic_asks_before_opening_the_live_forum(shell):
    with typing("no"), pytest.raises(pf.InvalidArgumentError, match="closed"):
        shell.run_line_magic("pathfinder", "demo off")
        shell.run_line_magic("pathfinder", "forum only")
    with typing("yes"):
        shell.run_line_magic("pathfinder", "forum only")
    assert shell.run_line_magic("pathfinder", "list").source.tolist() == [repr(pf.CC98())]
