"""Every message that a person can read exists in English and in Chinese."""

import ast
import json
import re
import string
from pathlib import Path

import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.language import language_of

PACKAGE = Path(pf.__file__).parent
# The stand-ins play other people's servers, and say what those would.
FILES = [path for path in PACKAGE.rglob("*.py") if "demo" not in path.relative_to(PACKAGE).parts]
ERRORS = {name for name in pf.__all__ if name.endswith("Error")} | {"ValueError"}
SPEAKERS = ERRORS | {"warn", "cut_short", "show_note", "ask"}
TWO_WORDS = re.compile(r"[A-Za-z]{2,},? [a-z]{2,}")
CHINESE = re.compile("[\u3400-\u9fff]")


def called(node):
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None)


def literal(node):
    """The fixed words of a string or an f-string."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "{}".join(str(each.value) for each in parts if isinstance(each, ast.Constant))


def bare_words(node, assigned):
    """The English sentences that reach `node` without passing through `say` or a `Phrase`."""
    if isinstance(node, ast.Name):
        rest = {name: values for name, values in assigned.items() if name != node.id}
        for value in assigned.get(node.id, ()):
            yield from bare_words(value, rest)
    elif isinstance(node, ast.Constant | ast.JoinedStr) and TWO_WORDS.search(literal(node)):
        yield node
    elif isinstance(node, ast.JoinedStr | ast.FormattedValue | ast.BinOp | ast.IfExp | ast.BoolOp):
        for child in ast.iter_child_nodes(node):
            yield from bare_words(child, assigned)


def bare_messages(source):
    nodes, assigned = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AugAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            assigned.setdefault(getattr(target, "id", None), []).append(node.value)
    calls = (n for n in nodes if isinstance(n, ast.Call) and called(n) in SPEAKERS and n.args)
    return list(dict.fromkeys(each for n in calls for each in bare_words(n.args[0], assigned)))


def places(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name} - {"s"}  # a plural


def pairs():
    for path in FILES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_pair = isinstance(node, ast.Call) and called(node) in ("Phrase", "say")
            if is_pair and len(node.args) == 2 and literal(node.args[0]):
                yield called(node), literal(node.args[0]), literal(node.args[1])
    for path in PACKAGE.rglob("labels.json"):
        yield from (("Phrase", *pair) for pair in json.loads(path.read_text("utf-8")).values())


@pytest.mark.slow
def test_no_error_warning_or_note_is_in_english_alone():
    found = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}: {literal(node)[:60]}"
        for path in FILES
        for node in bare_messages(path.read_text("utf-8"))
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "source",
    ['raise FileError(f"Cannot read {x}.")', 'note = "It is cut."\ncall.warn(f"{note} {y}")'],
)
def test_a_message_in_english_alone_is_noticed(source):
    assert len(bare_messages(source)) == 1


@pytest.mark.slow
def test_each_pair_has_chinese_and_the_same_values():
    found = list(pairs())
    assert len(found) > 300
    for kind, en, zh in found:
        assert CHINESE.search(zh) or not TWO_WORDS.search(en), en
        assert kind != "Phrase" or places(en) == places(zh), en


@pytest.mark.parametrize(
    "arguments", [{"course": "CALC 99Z"}, {"course": "10A"}, {"course": "CALC 10A", "limit": 0}]
)
def test_the_setting_makes_errors_chinese(demo, monkeypatch, arguments):
    monkeypatch.setenv("PATHFINDER_LANGUAGE", "zh")
    with pytest.raises(pf.PathfinderError) as raised:
        demo.course_professors(**arguments)
    assert CHINESE.search(str(raised.value)) and not TWO_WORDS.search(str(raised.value))


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("CHE 2B 的 workload 大吗, is the final hard?", "zh"),
        ("calc 10b给分", "zh"),
        ("ARE 100A 难度", "zh"),
        ("How do I change to 计算机科学?", "en"),
        ('What does "你的学分" mean?', "en"),
        ("ECS 20", "en"),
    ],
)
def test_a_question_may_borrow_words_of_the_other_language(question, language):
    assert language_of(question) == language
