import json
import os
import re
import shutil
from pathlib import Path

import pytest

from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.io.sources.video import read_video
from support.bags import EPOCH, filmed, write_bag

pytestmark = pytest.mark.timeout(180)


@pytest.fixture(scope="module")
def bag(swipe_and_wave, tmp_path_factory):
    """With the true events on one topic, and a model's on another."""
    video, truth = swipe_and_wave
    messages = filmed(read_video(video))
    for each in truth:
        times = {"start": EPOCH / SECOND + each.start, "end": EPOCH / SECOND + each.end}
        event = {"label": each.label, **times}
        messages += [("/truth", 0, event), ("/old/events", 0, event | {"score": 0.9})]
    return write_bag(tmp_path_factory.mktemp("bags") / "<b>Monday", messages)


@pytest.fixture
def table(bag, swipe_and_wave, tmp_path):
    rows = "".join(f"{bag},{each.label},{each.start},{each.end}\n" for each in swipe_and_wave[1])
    (tmp_path / "truth.csv").write_text("recording,label,start,end\n" + rows)
    return tmp_path / "truth.csv"


def test_truth_is_a_table_or_a_topic_and_a_models_events_give_agreement(command, bag, table):
    scores = json.loads(command("evaluate", table, "--json").out)
    assert (scores["precision"], scores["recall"], scores["false_alarms_per_minute"]) == (
        100,
        100,
        0,
    )
    assert 0.3 < scores["delay_seconds"] < 1.3
    assert json.loads(command("evaluate", bag, "--events-topic", "/truth", "--json").out) == scores
    scores["agreement"] = scores.pop("accuracy")
    assert (
        json.loads(command("evaluate", bag, "--events-topic", "old/events", "--json").out) == scores
    )
    assert "/old/events, /truth; choose" in command("evaluate", bag, status=2).err
    command(
        "evaluate",
        table,
        "--max",
        "false_alarms_per_minute=0",
        "--max",
        "delay_seconds=0.1",
        status=1,
    )


def test_a_live_run_is_scored_and_its_bag_scores_the_same_later(command, table, tmp_path):
    options = ("--json", "--outputs", tmp_path / "runs")
    live = json.loads(command("evaluate", table, "--mode", "live", "--rate", "1.5", *options).out)
    direct = json.loads(command("evaluate", table, "--json").out)
    assert live["f1@25"] == 100
    assert live["delay_seconds"] == pytest.approx(direct["delay_seconds"], abs=0.4)
    assert 0 < live["keypoints_latency_ms"] <= live["action_latency_ms"] * 2
    assert json.loads(command("evaluate", table, "--mode", "recorded", *options).out) == live
    assert "exists already" in command("evaluate", table, "--mode", "live", *options, status=2).err


def test_the_other_commands_take_a_bag(command, bag, table, swipe_and_wave, tmp_path):
    events = map(json.loads, command("recognize", bag).out.splitlines())
    assert [event["label"] for event in events] == ["swipe_left", "wave"]
    take = command("record", "--into", tmp_path / "takes", "--source", bag).out.strip()
    assert len(list(read_video(Path(take)))) > 100
    assert str(bag) in command("segment", bag.parent, "--discover", "--steps", "2").out
    command("export", table, "--to", "elan", "-o", tmp_path / "elan")
    (example,) = Dataset.read(tmp_path / "elan").examples
    stamps = [[f.stamp for f in read_video(v)] for v in (example.recording.path, swipe_and_wave[0])]
    assert stamps[0] == stamps[1]


@pytest.fixture
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("chromium and chromedriver aren't installed")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = ("background-networking", "component-update", "sync", "gpu", "quic")
    for flag in ("headless", "no-first-run", *(f"disable-{each}" for each in quiet)):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as chrome:
        yield chrome


def test_the_report_shows_a_mistake_in_a_real_browser(command, table, browser, tmp_path):
    table.write_text(table.read_text().replace(",wave,", ",clap,"))
    command("evaluate", table, "--report", tmp_path / "report.html", "--false-per-minute", 30)
    browser.get((tmp_path / "report.html").as_uri())

    def find(selector):
        return browser.find_elements("css selector", selector)

    assert "recall 50.0%" in find("#scores")[0].text
    assert "clap 1 none 0" in find("#labels")[0].text
    assert "set start_score to" in find(".advice")[0].text
    assert all(each.is_displayed() for each in find("#curve circle")[:3])
    assert [len(find(f"#confusion .{kind}")) for kind in ("right", "wrong")] == [1, 1]
    for true, found in zip(find(".truth > *"), find(".found > *"), strict=True):
        assert 0 < true.rect["x"] == pytest.approx(found.rect["x"], abs=true.rect["width"] / 2)
    find(".marks a")[0].click()
    assert re.match(r"clap taken for wave with a score of .*<b>Monday", find(":target h3")[0].text)
    assert [image.get_property("naturalWidth") for image in find(":target img")] == [256] * 4
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_the_report_compares_two_models(command, table, browser, tmp_path):
    command("teach", table, "-o", tmp_path / "taught")
    command("evaluate", table, "--compare", tmp_path / "taught", "--report", tmp_path / "two.html")
    browser.get((tmp_path / "two.html").as_uri())
    assert "taught" in browser.find_element("css selector", "#scores thead").text
    for each in ("#curve polyline", ".advice", ".points"):
        assert len(browser.find_elements("css selector", each)) == 2
