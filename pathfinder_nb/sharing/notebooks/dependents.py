"""What holding a cell back means for the others: whose outputs go too, and what still runs."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping

from ...advice.public_text import Names
from ...core.language import Phrase
from .public_code import OF_A_STUDENT, OWN_PROGRAMS, READS_A_FILE, RECORDS, given_to, is_public_code
from .statements import Statement, variables_in

Code = Mapping[int, list[Statement]]
"""By cell."""

_SETS_UP = ("load_ext", "demo", "config", "matplotlib")
_PUBLIC_FILES = ("Grades", "Catalog", "Glossary")
# Through these attributes and magics, what a consultation knows reaches a variable.
_OF_A_CONSULTATION = {"record", "evidence", "turns", "answers", "ask", "brief", "recheck"}
_OF_A_CONSULTATION |= {"plan", "next", "unlocks", "checklist"}
# These count only as magics, since `pf.stats` has a `compare` too.
_USE_ITS_RECORD = {"progress", "compare", "minors", "my_major"}
_DEMO_RECORD = {"CALC 10A": "A-", "CODE 10": "A"}
_DEMO_TRANSCRIPT = ", ".join(map(" ".join, _DEMO_RECORD.items()))
_DEMO_MAJOR = "Computer Science"  # the real catalog has it too, and with no tracks
_INVENTED = Phrase("an invented record", "虚构的成绩记录")


def private_cells(code: Code, held: Collection[int], *, has_a_student: bool) -> set[int]:
    """Those that look up or pick by something private, which their stamps cannot know.

    Cells may have run in any order, so a variable that is private anywhere is so everywhere,
    unless the cell itself has just assigned it.
    """
    everything = [each for statements in code.values() for each in statements]
    given = variables_in(each for s in everything for each in given_to(OF_A_STUDENT, s))
    given |= OF_A_STUDENT - {"gpa"}
    assigned = {name for each in everything for name in each.assigns}
    private = given | {name for each in everything for name in each.reads - assigned}
    for each in (each for number in held for each in code.get(number, ())):
        private |= set() if _is_setup(each, given) else each.changes
    found: set[int] = set()
    while True:
        before = len(private)
        for number, statements in code.items():
            here = set(private)
            for each in statements:
                if each.reads & here or _brings_in(each, has_a_student=has_a_student):
                    found.add(number)
                    private, here = private | each.changes, here | each.changes
                else:
                    here -= each.assigns - given
        if len(private) == before:
            return found - set(held)


def _brings_in(statement: Statement, *, has_a_student: bool) -> bool:
    """From a file of the author's, from a consultation, or from what was done on a board."""
    attributes = {node.attr for node in statement.nodes if isinstance(node, ast.Attribute)}
    spelled = attributes | {node.id for node in statement.nodes if isinstance(node, ast.Name)}
    if any(map(READS_A_FILE.fullmatch, spelled)) and spelled.isdisjoint(_PUBLIC_FILES):
        return True
    # A change may have been read from a board and then undone, which leaves no stamp.
    if "board" in attributes:
        return True
    kept_result = {statement.command} if statement.assigns else set()
    asks_it = _OF_A_CONSULTATION & (attributes | kept_result) or _USE_ITS_RECORD & kept_result
    return has_a_student and bool(asks_it or _reads_own_programs(statement))


def _reads_own_programs(statement: Statement) -> bool:
    called = {node.func for node in statement.nodes if isinstance(node, ast.Call)}
    return any(getattr(e, "attr", "") == OWN_PROGRAMS and e not in called for e in statement.nodes)


def _is_setup(statement: Statement, fed: Collection[str]) -> bool:
    """An import, a setting or a service, which names no course and no person."""
    is_plain = isinstance(statement.tree, ast.Import | ast.ImportFrom | ast.Assign)
    is_safe = is_public_code(statement, Names(), fed) and not statement.changes & OF_A_STUDENT
    return is_safe and (is_plain or statement.command in _SETS_UP)


class StandIns:
    """A held cell leaves its set-up behind, and the demo's record in place of a real one."""

    def __init__(self, code: Code, held: Collection[int], fed: Collection[str]) -> None:
        self._code, self._fed, self._assigned = code, fed, set[str]()
        published = (each for number in code.keys() - held for each in code[number])
        self._records = variables_in(each for s in published for each in given_to(RECORDS, s))

    def can_run(self, number: int) -> bool:
        """Ask of each cell in turn."""
        assigned = set(self._assigned)
        for each in self._code[number]:
            if not (each.reads <= assigned or isinstance(each.tree, ast.FunctionDef)):
                return False
            assigned |= each.assigns
        self._assigned = assigned
        return True

    def instead_of(self, number: int) -> list[str]:
        lines, remark = [], f"# {_INVENTED.say()}"
        for each in self._code[number]:
            if each.reads <= self._assigned and _is_setup(each, self._fed):
                lines.append(
                    each.line.partition(" #")[0] if each.command else ast.unparse(each.tree)
                )
                self._assigned |= each.assigns
                continue
            records = each.assigns & self._records
            self._assigned = self._assigned - each.assigns | records
            if each.command in RECORDS:
                lines += [remark, f"%pathfinder record {_DEMO_TRANSCRIPT}"]
            elif each.command == "my_major":
                lines += [remark, f"%pathfinder my-major {_DEMO_MAJOR}"]
            for name in sorted(records):
                *imports, value = _record_like(each)
                lines += [*imports, f"{name} = {value}  {remark}"]
        return lines


def _record_like(statement: Statement) -> list[str]:
    """Of the same kind as the one that it stands in for, after any import that it needs."""
    value = getattr(statement.tree, "value", statement.tree)
    code = ast.unparse(value)
    if statement.command or "Record" in code:
        return ["from pathfinder_nb import Record", f"Record({_DEMO_RECORD})"]
    if "DataFrame" in code or (".read_" in code and ".read_text" not in code):
        columns = {"course": [*_DEMO_RECORD], "grade": [*_DEMO_RECORD.values()]}
        return ["from pandas import DataFrame", f"DataFrame({columns})"]
    is_text = isinstance(value, ast.Constant | ast.JoinedStr) or ".read" in code
    return [repr(_DEMO_TRANSCRIPT if is_text else _DEMO_RECORD)]
