import pytest
from jupyter_client.manager import run_kernel

from tests.browser.scenes import CLARIFY, with_model

AN_OLDER_KERNEL = "import ipykernel; ipykernel.version_info = (6, 29, 5)"


@pytest.mark.parametrize(("is_watched", "prelude"), [(False, ""), (True, AN_OLDER_KERNEL)])
def test_headless_or_on_an_older_kernel_a_question_ends_the_cell_waiting(is_watched, prelude):
    check = "c = %pathfinder workbench\nassert c.turns[-1].status == 'needs_input'"
    with with_model(CLARIFY) as (set_up, _), run_kernel() as kernel:
        for cell in (f"{set_up}\n{prelude}", "%consult What should I take?", check):
            reply = kernel.execute_interactive(cell, allow_stdin=is_watched, timeout=120)
            assert reply["content"]["status"] == "ok"
