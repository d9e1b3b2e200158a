import ipykernel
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


@pytest.mark.skipif(ipykernel.version_info < (7, 4), reason="no cell waits on an older kernel")
def test_a_waiting_cell_lets_a_new_page_list_widgets_but_runs_no_other_cell():
    with with_model(["Hello."], pause=600) as (set_up, _), run_kernel() as kernel:
        kernel.execute_interactive(set_up, timeout=120)
        waiting = kernel.execute("%consult Hi", allow_stdin=True)
        while "'_holds_cell': True" not in str(kernel.get_iopub_msg(timeout=120)["content"]):
            pass
        queued = kernel.execute("1")
        asked = {kernel.kernel_info(), kernel.comm_info("jupyter.widget")}
        replies = [kernel.get_shell_msg(timeout=120) for _ in asked]
        assert {reply["parent_header"]["msg_id"] for reply in replies} == asked
        assert replies[1]["content"]["comms"]
        kernel.parent.interrupt_kernel()
        ended = [kernel.get_shell_msg(timeout=120)["parent_header"]["msg_id"] for _ in range(2)]
        assert ended == [waiting, queued]
