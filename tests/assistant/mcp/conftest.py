import pytest

from pathfinder_nb.assistant.mcp_server import Toolbox
from pathfinder_nb.core.loop import run


class Caller:
    """A toolbox in this process, for the cases that need no protocol."""

    def __init__(self, **options):
        self.toolbox = Toolbox(**options)

    def answer(self, tool, **arguments):
        return run(self.toolbox.call(tool, arguments))

    def data(self, tool, **arguments):
        answer = self.answer(tool, **arguments)
        assert answer.keys() == {"ok", "data"} and answer["ok"], answer
        return answer["data"]

    def error(self, tool, **arguments):
        answer = self.answer(tool, **arguments)
        assert answer.keys() == {"ok", "error"} and not answer["ok"], answer
        return answer["error"]


@pytest.fixture
def caller():
    return Caller
