"""The manual and the package's description say what is so."""

import itertools
import re
import shutil
from xml.etree.ElementTree import parse

import pytest
import yaml

from skeleton_ar.cli.main import main
from skeleton_ar.ros.launch.graph import ARGUMENTS, REPLAY_ARGUMENTS
from skeleton_ar.ros.parameters import PARAMETERS, THRESHOLDS
from support import manual
from support.manual import ROOT, differences, first_column, section, spans, tables

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(name):
    return (ROOT / "docs" / name).read_text()


@each_page
def test_synopses_and_examples_parse(page):
    assert manual.call_faults(page.read_text()) == []


@each_page
def test_source_paths_exist(page):
    assert manual.path_faults(page.read_text()) == []


def test_each_command_has_a_synopsis_and_just_its_own_options():
    text = read("commands.md")
    for command in manual.COMMANDS:
        assert manual.calls(section(text, command))[0].split()[0] == command
    assert manual.option_faults(text, read) == []


def test_the_table_of_arguments_has_those_of_the_launch_files():
    known = {each.name for each in (*ARGUMENTS, *REPLAY_ARGUMENTS)} | {"rviz"}
    (table,) = tables(section(read("ros.md"), "Arguments"))
    assert differences(first_column(table), known) == []
    examples = (re.findall(r"ros2 launch skeleton_ar .*", page.read_text()) for page in PAGES)
    assert set(re.findall(r"(\w+):=", " ".join(itertools.chain(*examples)))) <= known


def test_the_tables_of_parameters_have_each_nodes():
    def documented(rows, columns):
        return [
            f"{spans(row[0])[0]}.{name}"
            for row in rows
            # What follows a name in brackets or after a colon explains it.
            for name in spans(re.sub(r"\(.*?\)|: [^.]*", "", ". ".join(row[columns])))
        ]

    fixed, live = tables(section(read("ros.md"), "Parameters"))
    everything = PARAMETERS | {"action": (*PARAMETERS["action"], *THRESHOLDS)}
    actual = {f"{node}.{p.name}": p.live for node, each in everything.items() for p in each}
    assert differences(documented(fixed, slice(1, 3)), (n for n in actual if not actual[n])) == []
    assert differences(documented(live, slice(1, 2)), filter(actual.get, actual)) == []


def test_the_table_of_topics_has_those_that_are_published():
    (table,) = tables(section(read("ros.md"), "Topics"))
    assert differences(first_column(table), manual.published_topics()) == []


def test_the_table_of_folders_is_in_the_order_of_imports():
    layers = re.search(r"^layers = \[(.*?)\]", (ROOT / "pyproject.toml").read_text(), re.M | re.S)
    folders = {each.parent.name for each in manual.PACKAGE.glob("*/__init__.py")}
    order = [name for name in reversed(re.findall(r"\w+", layers[1])) if name in folders]
    text = read("architecture.md")
    table = tables(text[text.index("| Folder |") :])[0]
    assert (first_column(table), set(order)) == (order, folders)


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        ("train DATA -o M [--arch bccn|skeleton]", "the choices of --arch are"),
        ("train DATA -o M --arch vit", "invalid choice: 'vit'"),
        ("train DATA -o M [--eff 1]", "train has no --eff"),
        ("export TABLE [--to KIND]", "required: -o/--output"),
        ("learn DATA", "invalid choice: 'learn'"),
    ],
)
def test_a_wrong_synopsis_is_found(call, fault):
    assert fault in manual.call_faults(f"```sh\nskeleton-ar {call}\n```")[0]


def test_a_misplaced_option_and_a_moved_file_are_found():
    text = read("commands.md")
    moved = text.replace("--prepare", "").replace("## record\n", "## record\n`--prepare`\n")
    faults = set(manual.option_faults(moved, lambda page: read(page).replace("--prepare", "")))
    assert faults >= {"record has no --prepare", "doctor's --prepare isn't documented"}
    assert manual.path_faults("`core/poses.py`, `core/pose.py`") == ["core/pose.py doesn't exist"]


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_python_example_prints_what_happens(swipe_and_wave, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(swipe_and_wave[0], "visitor.mp4")
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1], {})
    expected = [
        f"{phase} {label}" for label in ("swipe_left", "wave") for phase in ("start", "end")
    ]
    assert capsys.readouterr().out.splitlines() == expected


def test_doctor_says_how_to_mend_what_is_missing(tmp_path, monkeypatch, capsys):
    assert main(["doctor", "--prepare", "--device", "cpu"]) == 0
    assert re.search(r"ok  ROS.*ok  Weights.*ok  Model", capsys.readouterr().out, re.DOTALL)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert main(["doctor", "--model", str(tmp_path)]) == 2
    assert re.search(r"doctor --prepare\n.*is not a model folder", capsys.readouterr().out)


def test_package_xml_names_the_ros_packages_that_are_imported():
    package = parse(ROOT / "package.xml").getroot()
    source = "".join(file.read_text() for file in ROOT.glob("skeleton_ar/ros/**/*.py"))
    imported = re.findall(r"^from (\w+_msgs|\w+_interfaces|rclpy|launch\w*)", source, re.MULTILINE)
    # hri_msgs has no key in rosdep for every release.
    assert set(imported) - {"hri_msgs"} <= {each.text for each in package.iter("exec_depend")}
    assert f'version="{package.findtext("version")}"' in (ROOT / "setup.py").read_text()


def test_rviz_shows_the_picture_and_the_people():
    layout = yaml.safe_load((ROOT / "config/skeleton_ar.rviz").read_text())
    topics = [display["Topic"]["Value"] for display in layout["Visualization Manager"]["Displays"]]
    assert topics == [f"/skeleton_ar/{name}" for name in ("image_annotated", "markers", "people")]
