import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


@pytest.fixture
def shell(capsys):
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_cell("%load_ext pathfinder_nb\n%pathfinder demo").raise_error()
    capsys.readouterr()
    yield shell
    InteractiveShell.clear_instance()
