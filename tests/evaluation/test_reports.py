import csv
import json
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from flickcue import FlickcueError
from flickcue.evaluation import evaluate
from flickcue.evaluation.reports import save_evaluation
from flickcue.files import Collection

from ..live.rig import chromium

AWKWARD = '</td><script>document.title="x"</script> $\\frac$ 円'


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_report_opens_alone_in_a_browser_and_names_stay_text(collection, tmp_path):
    items = [
        replace(item, recording=item.recording.labelled(AWKWARD), origin=AWKWARD) if row % 9 < 2 else item
        for row, item in enumerate(collection.items)
    ]
    evaluation = evaluate(Collection(items), ["hmm", "cluster"], takes=[1, 2], repeats=2)
    report = save_evaluation(evaluation, tmp_path / "new" / "folder", AWKWARD)
    assert json.loads(report.with_name("flickcue-results.json").read_text())["results"] == evaluation.results()
    with sync_playwright() as playwright:
        page, requests = playwright.chromium.launch(executable_path=chromium()).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
        assert page.title() == f"Evaluation of {AWKWARD}"
        assert page.locator("script").count() == 0
        assert page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth > 0)") == [True] * 4
        assert page.locator("table.confusion").count() == 2
        assert page.locator("table.confusion tbody th").first.text_content() == AWKWARD
        assert page.locator("td.origin", has_text="<script>").count() > 0


def test_the_same_evaluation_gives_the_same_bytes(collection, tmp_path):
    evaluation = evaluate(collection, ["cluster"], takes=[1, 2], repeats=1)
    first, second = (contents(save_evaluation(evaluation, tmp_path / name).parent) for name in "ab")
    assert first == second


def test_the_trials_file_gives_the_results_again_and_holds_no_formula(collection, tmp_path):
    renamed = {"play": "=1+1", "next": 'a,"b"', "increase": "@c"}
    items = [
        replace(item, recording=item.recording.labelled(renamed[item.recording.label])) for item in collection.items
    ]
    evaluation = evaluate(Collection(items), ["default", "khmm"], ["across-users"], takes=[1], repeats=1)
    save_evaluation(evaluation, tmp_path)
    trials = rows(tmp_path / "flickcue-trials.csv")
    assert {trial["gesture"] for trial in trials} == {"'=1+1", 'a,"b"', "'@c"}
    for result in rows(tmp_path / "flickcue-users.csv"):
        own = [each for each in trials if (each["method"], each["user"]) == (result["method"], result["user"])]
        taught = [each["outcome"] for each in own if each["taught"] == "True"]
        assert (float(result["accepted"]), len(taught)) == (taught.count("right") / 18, 18)
    assert [each["measure"] for each in rows(tmp_path / "flickcue-comparisons.csv")] == ["accepted", "accuracy"]


@pytest.mark.parametrize("protocol", ["within-user", "across-users"])
def test_all_is_the_last_point_of_the_curve(collection, tmp_path, protocol):
    evaluation = evaluate(collection, ["dtw"], [protocol], takes=[1, None, 2], repeats=1)
    assert [result["takes"] for result in evaluation.results()] == [1, 2, None]
    save_evaluation(evaluation, tmp_path)
    assert ">all</text>" in (tmp_path / f"{protocol}-accepted.svg").read_text(encoding="utf-8")


def test_a_new_run_removes_the_last_ones_files_unless_they_were_edited(collection, tmp_path):
    save_evaluation(evaluate(collection, ["dtw", "cluster"], ["across-users"], takes=[1], repeats=1), tmp_path)
    (tmp_path / "across-users-users.svg").write_text("mine now")
    later = evaluate(collection, ["dtw"], takes=[1], repeats=1)
    save_evaluation(later, tmp_path)
    assert [name for name in contents(tmp_path) if "across" in name or "comparisons" in name] == [
        "across-users-users.svg"
    ]
    with (tmp_path / "flickcue-trials.csv").open("a") as file:
        file.write("my note")
    before = contents(tmp_path)
    with pytest.raises(FlickcueError, match=r"trials\.csv.*edited since"):
        save_evaluation(later, tmp_path)
    assert contents(tmp_path) == before
