"""What a Python program can rely on: names, signatures, returned objects and frame columns."""

import dataclasses
import inspect
import warnings
from collections.abc import Mapping

import pandas as pd
from pydantic import BaseModel

import pathfinder_nb as pf
from tests.support.scripted_model import ScriptedModel, call, finish

_PROTOCOLS = ("__bool__", "__getitem__", "__iter__", "__len__")
_STARS = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def names():
    """Each public name, with its parameters if it can be called."""
    return _described("pf", pf)


def _described(name, value):
    found = {name: {}}
    if inspect.ismodule(value):
        for member in value.__all__:
            found |= _described(f"{name}.{member}", getattr(value, member))
    elif inspect.isclass(value):
        found |= {f"{name}.{member}": each for member, each in _members(value).items()}
        if issubclass(value, BaseException):
            found[name] = {"bases": [base.__name__ for base in value.__mro__[1:]]}
        if inspect.isfunction(value.__init__):
            found[name] |= _signature(value)
    elif callable(value):
        found[name] = _signature(value)
    return found


def _members(kind):
    """Leaves out what a library's base class brings."""
    ours = {member for base in kind.__mro__ if _is_ours(base) for member in vars(base)}
    theirs = {member for base in kind.__mro__ if not _is_ours(base) for member in vars(base)}
    found = {}
    for member in (ours - theirs) | set(_fields(kind)):
        value = getattr(kind, member, None)
        if not member.startswith("_") or member in _PROTOCOLS:
            found[member] = _signature(value) if inspect.isroutine(value) else {}
    return found


def _fields(kind):
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(kind.model_fields) if issubclass(kind, BaseModel) else []


def _is_ours(kind):
    return kind.__module__.startswith("pathfinder_nb.")


def _signature(function):
    listed = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    parameters, required = {}, []
    for position, each in enumerate(listed):
        name = _STARS.get(each.kind, each.name)
        parameters[name] = {}
        if each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD):
            parameters[name]["position"] = position
        if each.default is each.empty and each.kind not in _STARS:
            required.append(name)
        elif isinstance(each.default, str | float | int | tuple | None):
            parameters[name]["default"] = repr(each.default)
    return {"parameters": parameters, "required": required}


def results(folder):
    """The members of each returned object and the columns of each frame, by the way to them."""
    with warnings.catch_warnings(action="ignore", category=pf.PathfinderWarning):
        examples = _queries() | _statistics() | _consultation(folder) | _others()
    found = {}
    for name, value in examples.items():
        if isinstance(value, pd.DataFrame):
            found[name] = {column: _kind_of(value[column]) for column in value}
        elif isinstance(value, Exception):
            found[name] = {attribute: {} for attribute in vars(value)}
        elif isinstance(value, Mapping):
            found[name] = {key: {} for key in value}
        else:
            found[name] = _members_of_instance(value)
    return found


def _members_of_instance(value):
    """Leaves out class methods, since the class itself has no public name."""
    kind = type(value)
    members = sorted(_members(kind).items())
    return {name: each for name, each in members if not inspect.ismethod(getattr(kind, name, None))}


def _kind_of(column):
    """The dtype, in a form that is the same on every supported pandas."""
    if pd.api.types.infer_dtype(column) == "string" or isinstance(column.dtype, pd.StringDtype):
        return "category" if isinstance(column.dtype, pd.CategoricalDtype) else "text"
    if pd.api.types.is_datetime64_any_dtype(column):
        return f"time in {column.dt.tz}"
    return str(column.dtype)


def _queries():
    cs, forum = pf.CourseScope(demo=True), pf.CC98(demo=True)
    hits = forum.search("保研经验")
    return {
        "cs.search": cs.search("CALC"),
        "cs.catalog": cs.catalog("CALC 10C"),
        "cs.course_summary": cs.course_summary("CALC 10A"),
        "cs.subject_courses": cs.subject_courses("CALC"),
        "cs.course_professors": cs.course_professors("CODE 30"),
        "cs.professor": cs.professor("Quillfeather"),
        "cs.professor_courses": cs.professor_courses("Fernwhisk"),
        "cs.course_stats": cs.course_stats("CALC 10A", "Inkwhistle"),
        "cs.reviews": cs.reviews("Quillfeather", include_raw=True),
        "cs.search_reviews": cs.search_reviews("exam"),
        "cs.majors": cs.majors(),
        "cs.major_requirements": cs.major_requirements("Chemistry"),
        "cs.prerequisites": cs.prerequisites("CODE 120", {"CODE 15": "B"}),
        "forum.boards": forum.boards(),
        "forum.search": hits,
        "forum.results": forum.results(pf.info(hits).search_id),
        "forum.read": forum.read(hits["topic_id"].iloc[0]),
        "forum.status": forum.status(),
        "pf.info": pf.info(hits),
        "pf.info.requests": pf.info(hits).requests[0],
        "pf.info.coverage": pf.info(hits).coverage,
    }


def _statistics():
    cs = pf.CourseScope(demo=True)
    reviews, summaries = cs.reviews(course="CODE 30", limit=None), cs.course_professors("CODE 30")
    return {
        "stats.combine": pf.stats.combine(summaries),
        "stats.compare": pf.stats.compare(reviews),
        "stats.compare of summaries": pf.stats.compare(summaries),
        "stats.estimate": pf.stats.estimate(reviews),
        "stats.estimate of summaries": pf.stats.estimate(summaries),
        "stats.grades": pf.stats.grades(reviews),
        "stats.keywords": pf.stats.keywords(reviews, ["exam*"], by="window"),
        "stats.mentions": pf.stats.mentions(reviews, ["exam*"]),
        "stats.summarize": pf.stats.summarize(reviews),
        "stats.summarize by year": pf.stats.summarize(reviews, by="year"),
        "stats.tags": pf.stats.tags(reviews),
        "stats.trend": pf.stats.trend(reviews),
        "pf.explore": pf.explore(reviews),
        "pf.explore.selection": pf.explore(reviews).selection,
    }


def _consultation(folder):
    model = ScriptedModel(
        [call("ask_student", question="Which year are you in?", reason="It matters.")],
        [call("catalog", course="CALC 10C")],
        finish("CALC 10C has 4 units [e2.1] and a prerequisite."),
    )
    c = pf.Consultation(model, pf.CourseScope(demo=True))
    asking = c.ask("Which classes should I take next quarter?")
    turn = c.reply("The first")
    c.brief(course="CALC 10A")
    c.add("doubt", claim="Is it offered in spring?", next_action="Ask the department.")
    return {
        "turn": turn,
        "turn.clarification": asking.clarification,
        "turn.figures": turn.figures[0],
        "turn.figures.cell": turn.figures[0].cell,
        "turn.terms": turn.terms[0],
        "turn.usage": turn.usage,
        "c.answers": c.answers,
        "c.board": c.board,
        "c.board.conclusions": c.board.conclusions[0],
        "c.board.doubts": c.board.doubts[0],
        "c.board.follow_ups": c.board.follow_ups[0],
        "c.board.plan": c.board.plan[0],
        "c.board.visuals": c.board.visuals[0],
        "c.export": c.export(folder / "report.md"),
        "c.history": c.history,
        "c.recheck": c.recheck(),
    }


def _others():
    text = "ECS 020 C- or better; (MAT 021A or MAT 017A)."
    return {
        "pf.verify": pf.verify("Nothing to check.", {}),
        "prerequisites.parse": pf.prerequisites.parse(text),
        "prerequisites.check": pf.prerequisites.check(text, {"ECS 20": "B+"}),
        "glossary.find": pf.Glossary().find("prerequisite")[0],
        "glossary.to_frame": pf.Glossary().to_frame(),
        "AmbiguousNameError": pf.AmbiguousNameError(""),
        "HTTPStatusError": pf.HTTPStatusError(""),
    }
