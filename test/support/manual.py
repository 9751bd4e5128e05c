"""Compares Markdown with the code. Each check takes the text, and gives what is wrong in it."""

import ast
import io
import re
import shlex
from contextlib import redirect_stderr
from pathlib import Path

from skeleton_ar.cli.main import build_parser

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "skeleton_ar"
COMMANDS = build_parser()._subparsers._group_actions[0].choices
_CALL = re.compile(r"(?:^(?:\.venv/bin/)?skeleton-ar|-m skeleton_ar) (\w.*?)(?: > \S+)?(?: +#.*)?$")
_NOT_SOURCE = (".venv/", "curves/", "twfinch.py")
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def spans(text):
    return [" ".join(each.split()) for each in re.findall(r"`([^`]+)`", _FENCED.sub("", text))]


def section(text, heading):
    return re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", text, re.MULTILINE | re.DOTALL)[1]


def tables(text):
    """Each table's rows of cells, without its header."""
    blocks = re.findall(r"(?:^\|.*\n?)+", text, re.MULTILINE)
    return [[row.split("|")[1:-1] for row in block.splitlines()[2:]] for block in blocks]


def first_column(table):
    return [name for row in table for name in spans(row[0])]


def differences(documented, actual):
    documented, actual = set(documented), set(actual)
    return [
        *(f"{name} doesn't exist" for name in sorted(documented - actual)),
        *(f"{name} isn't documented" for name in sorted(actual - documented)),
    ]


def calls(text):
    """What follows `skeleton-ar`, in blocks of code and in sentences."""
    lines = "\n".join(_FENCED.findall(text)).replace(" && ", "\n").splitlines()
    return [match[1] for line in (*lines, *spans(text)) if (match := _CALL.search(line))]


def call_faults(text):
    """Examples and synopses must parse. A sentence may name a command with only some options."""
    whole = calls("\n".join(_FENCED.findall(text)))
    whole += [call for call in calls(text) if re.match(r"\w+ [^-]", call)]
    faults = [
        f"{call}: {fault}" for call in dict.fromkeys(whole) if (fault := _parsing_fault(call))
    ]
    for command, option in _mentions(text):
        if command and option not in _options(command):
            faults.append(f"{command} has no {option}")
    return faults


def option_faults(text, read_page):
    """For the page of commands. `read_page` gives the text of a page that it links."""
    introduction = re.split(rf"^## (?:{'|'.join(COMMANDS)})$", text, flags=re.MULTILINE)[0]
    shared = {option for _, option in _mentions(introduction)}
    everyones = {option for command in COMMANDS for option in _options(command)}
    faults = [f"no command has {option}" for option in sorted(shared - everyones)]
    for command in COMMANDS:
        own, options = section(text, command), _options(command)
        named = _named_for(command, own)
        faults += [f"{command} has no {option}" for option in sorted(named - options.keys())]
        for page in set(re.findall(r"\]\(([\w-]+\.md)", own)):
            named |= _named_for(command, linked := read_page(page))
            if (command, page) == ("run", "ros.md"):  # its options are the graph's arguments
                arguments = first_column(tables(section(linked, "Arguments"))[0])
                named |= {"--" + name.replace("_", "-") for name in arguments}
        faults += [
            f"{command}'s {action.option_strings[-1]} isn't documented"
            for action in dict.fromkeys(options.values())
            if action.dest != "help" and (named | shared).isdisjoint(action.option_strings)
        ]
    return faults


def path_faults(text):
    """A source path starts at the repository's root, or somewhere in the package."""
    folders = {each.name for root in (ROOT, PACKAGE) for each in root.iterdir() if each.is_dir()}
    paths = [each for each in spans(text) if re.fullmatch(r"[a-z_.]+/[\w./-]*|\w+\.py", each)]
    return [
        f"{path} doesn't exist"
        for path in paths
        if path.endswith((".py", "/")) or path.partition("/")[0] in folders
        if not (path.startswith(_NOT_SOURCE) or (ROOT / path).exists() or any(PACKAGE.rglob(path)))
    ]


def published_topics():
    """As the calls of `create_publisher` name them."""
    trees = (ast.parse(file.read_text()) for file in PACKAGE.glob("ros/**/*.py"))
    names = [
        ast.unparse(node.args[1])
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(".create_publisher")
    ]
    names = [re.sub(r"\{body_id.*?\}", "ID", name).replace("{name}", "TOPIC") for name in names]
    return {re.sub(r"""^f?["']|["']$|\{.*\(.|.\)\}|\{beside\}/""", "", name) for name in names}


def _options(command):
    return COMMANDS[command]._option_string_actions if command in COMMANDS else {}


def _mentions(text):
    """Each option, with its command, or None where it stands alone."""
    for words in map(str.split, (*calls(text), *spans(text))):
        if words and (words[0] in COMMANDS or words[0].startswith("-")):
            for option in re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(words)):
                yield (None if words[0].startswith("-") else words[0]), option


def _named_for(command, text):
    return {option for whose, option in _mentions(text) if whose in (None, command)}


def _parsing_fault(call):
    words = shlex.split(re.sub(r"[][]|\.\.\.", "", call))
    for place, word in enumerate(words[1:], 1):
        if not (action := _options(words[0]).get(words[place - 1])):
            continue
        if "|" in word:
            if set(word.split("|")) != set(map(str, action.choices or ())):
                return f"the choices of {words[place - 1]} are {list(action.choices or ())}"
            words[place] = word.partition("|")[0]
        elif word.isupper():
            words[place] = _example_value(action, word)
    with redirect_stderr(complaint := io.StringIO()):
        try:
            build_parser().parse_args(words)
        except SystemExit:
            return complaint.getvalue().splitlines()[-1]
    return None


def _example_value(action, placeholder):
    if action.choices:
        return str(next(iter(action.choices)))
    return "1" if action.type in (int, float) else placeholder.replace("KEY=VALUE", "accuracy=1")
