from playwright.sync_api import expect

from tests.browser.scenes import LOOK_UP, serious_findings, with_model
from tests.support.scripted_model import finish

TIP = "term => getComputedStyle(term, '::after').content"


def test_a_term_shows_its_wording_on_hover_and_focus_and_a_breach_is_marked(lab):
    answer = finish("CALC 10C 有 4 学分 [e1.1]，有问题可以在办公时间去问。")
    with with_model(LOOK_UP, answer) as (set_up, _):
        lab.run(set_up, "%consult CALC 10C 有几个学分？有 office hours 吗？")
    unit, breach = lab.output(1).locator(".pf-answer .pf-term").all()
    assert unit.evaluate(TIP) == "none"
    unit.hover()
    assert "unit = 学分 (unofficial). A measure of course load" in unit.evaluate(TIP)
    lab.screenshot("terms", lab.output(1))
    breach.focus()
    assert "office hours = 答疑时间" in breach.evaluate(TIP)
    expect(lab.output(1).locator(".pf-answer .pf-warning")).to_contain_text("非规范用词")
    assert not serious_findings(lab.page)
