from xml.etree.ElementTree import fromstring, parse

import numpy as np

from skeleton_ar.core.segment import Segment
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.evaluation.outcome import Outcome
from skeleton_ar.evaluation.report import Trial, report_page
from support.skeleton_files import save_performance


def test_control_characters_reach_no_markup(command, tmp_path):
    save_performance(path := tmp_path / "take\x1b.npz", ["wave"])
    (table := tmp_path / "steps.csv").write_text(
        f"recording,label,start,end\n{path.name},wa\x01ve,0,1\n"
    )
    command("export", table, "--to", "tree", "-o", tmp_path / "tree.xml")
    assert parse(tmp_path / "tree.xml").find(".//Action").get("name") == "wa\ufffdve"
    command("export", table, "--to", "timeline", "-o", tmp_path / "timeline.svg")
    assert fromstring((tmp_path / "timeline.svg").read_bytes()).tag.endswith("svg")
    outcome = Outcome(Dataset.read(table).examples[0], np.arange(3.0), [Segment("wa\x01ve", 0, 1)])
    page = report_page({"Data set": "\x00"}, [Trial("\x00", {}, [outcome])], 0.2)
    assert "wa\ufffdve" in page
    assert page.replace("\n", "").isprintable()
