"""Stops IPython from taking a magic that ends in a question mark for a request for help."""

import re

_QUESTION = re.compile(
    r"(?P<before>\s*(?:[\w.]+\s*=\s*)?)%(?P<name>consult|coursescope|cc98|pathfinder)"
    r"\s+(?P<rest>.*\?)\s*"
)


def keep_questions_whole(lines: list[str]) -> list[str]:
    if lines and re.match(r"%%consult\s+\S", lines[0]) and not "".join(lines[1:]).strip():
        lines = [lines[0][1:]]  # IPython refuses a cell magic with no body
    if not lines or lines[0].startswith("%%"):
        return lines
    rewritten, in_string = [], False
    for line in lines:
        if not in_string and (match := _QUESTION.fullmatch(line)):
            call = f"get_ipython().run_line_magic({match['name']!r}, {match['rest']!r})"
            rewritten.append(f"{match['before']}{call}\n")
        else:
            in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
            rewritten.append(line)
    return rewritten
