import json
import shutil
from dataclasses import replace

from playwright.sync_api import sync_playwright

from flickcue.evaluation import evaluate
from flickcue.evaluation.reports import save_evaluation
from flickcue.files import Collection

AWKWARD = '</td><script>document.title="x"</script> $\\frac$ 円'


def test_the_report_opens_alone_in_a_browser_and_names_stay_text(collection, tmp_path):
    items = [
        replace(item, recording=item.recording.labelled(AWKWARD), origin=AWKWARD) if row % 9 < 2 else item
        for row, item in enumerate(collection.items)
    ]
    evaluation = evaluate(Collection(items), ["hmm", "cluster"], takes=[1, 2], repeats=2)
    report = save_evaluation(evaluation, tmp_path / "new" / "folder", AWKWARD)
    assert json.loads(report.with_name("flickcue-results.json").read_text())["results"] == evaluation.results()
    with sync_playwright() as playwright:
        page, requests = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
        assert page.title() == f"Evaluation of {AWKWARD}"
        assert page.locator("script").count() == 0
        assert page.get_by_alt_text("Learning curves").evaluate("image => image.naturalWidth") > 0
        assert page.locator("table.confusion").count() == 2
        assert page.locator("table.confusion tbody th").first.text_content() == AWKWARD
        assert page.locator("td.origin", has_text="<script>").count() > 0


def test_the_same_evaluation_gives_the_same_bytes(collection, tmp_path):
    evaluation = evaluate(collection, ["cluster"], takes=[1, 2], repeats=1)
    first, second = (save_evaluation(evaluation, tmp_path / name).read_bytes() for name in "ab")
    assert first == second
