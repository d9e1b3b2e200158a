"""Charts and the explorer, in real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.scenes import DEMO

REVIEWS = f"{DEMO}\nreviews = %coursescope reviews --course CALC 10A --all"
KINDS = ["rating-distribution", "comparison", "rating-vs-difficulty", "trend", "grades", "shares"]


def test_every_chart_draws_and_downloads(lab):
    lab.run(
        REVIEWS,
        *(f"%pathfinder chart reviews {kind}" for kind in KINDS),
        "chain = %pathfinder prereqs CODE 30\n%pathfinder chart chain",
        "hits = %cc98 search 转专业\n%pathfinder chart hits",
    )
    for cell in range(1, len(KINDS) + 3):
        expect(lab.output(cell).locator(".pf-chart svg text").first).to_be_visible()
        expect(lab.output(cell).locator(".pf-chart figcaption")).to_contain_text("Source:")
        lab.screenshot(f"chart-{cell}", lab.output(cell).locator(".pf-chart"))
    chart = lab.output(2)
    chart.locator("summary").click()
    expect(chart.locator("table")).to_contain_text("Fernwhisk")
    for kind, content in {"PNG": b"\x89PNG", "SVG": b"Source:"}.items():
        with lab.page.expect_download() as download:
            chart.get_by_role("button", name=kind).click()
        assert content in download.value.path().read_bytes()


def test_a_chart_cell_run_50_times_leaves_a_small_file(lab):
    lab.run(REVIEWS, "%pathfinder chart reviews")
    lab.page.evaluate(
        """async () => {
          const { commands, shell } = window.jupyterapp;
          await commands.execute('@jupyter-widgets/jupyterlab-manager:saveWidgetState');
          shell.currentWidget.content.activeCellIndex = 1;
          for (let run = 0; run < 50; run++) await commands.execute('notebook:run-cell');
        }"""
    )
    expect(lab.output(1).locator(".pf-chart svg")).to_be_visible()
    lab.save()
    saved = lab.path.read_text()
    assert saved.count('"_drawing"') == 1
    assert len(saved) < 1_500_000


def test_the_explorer_filters_highlights_and_gives_its_selection(lab):
    lab.run(REVIEWS, "explorer = pf.explore(reviews)\nexplorer")
    view = lab.output(1).locator(".pf-explorer")
    everything = view.locator(".pf-bars").inner_text()
    view.get_by_label("Keyword").fill("EXAM*")
    view.get_by_label("Professor").fill("quillfeather, fernwhisk")
    view.get_by_label("Lowest rating").select_option("4")
    expect(view).to_have_attribute("aria-busy", "false")
    expect(view.locator("mark").first).to_contain_text("exam", ignore_case=True)
    assert view.locator(".pf-bars").inner_text() != everything
    lab.screenshot("explorer", view)
    count = view.get_by_role("status").inner_text().split()[0]
    lab.run_new_cell("s = explorer.selection\nprint(len(s), s.rating.min(), s.prov_demo.all())")
    expect(lab.output(2)).to_have_text(f"{count} 4.0 True")
    view.get_by_role("button", name="Copy as pandas").click()
    lab.run_new_cell(f"print(len({view.locator('pre').inner_text()}))")
    expect(lab.output(3)).to_have_text(count)
    lab.save()
    assert "Lowest rating: 4 · Keyword: EXAM*" in lab.path.read_text("utf-8")


def test_a_memo_has_its_charts_in_place_and_is_saved_alone(lab):
    lab.run(DEMO, "%pathfinder brief --subject CODE")
    view = lab.output(1).locator(".pf-workbench")
    charts = view.locator(".pf-answer .pf-chart svg")
    expect(charts).to_have_count(2)
    expect(charts.last).to_contain_text("CODE20 (8 of 9 terms)")
    lab.screenshot("memo", view)
    view.get_by_text("Save a report").click()
    view.get_by_role("button", name="Write the report").click()
    expect(view.get_by_text("It holds the memo alone.")).to_be_visible()
