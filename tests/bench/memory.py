"""A kernel's memory over 500 queries and charts: `python -m tests.bench.memory`."""

from pathlib import Path

from jupyter_client.manager import run_kernel

CELL = """
reviews = %coursescope reviews --course {course} --all --since {year}
display(pf.charts.rating_distribution(reviews))
del reviews
"""
COURSES = ("CALC 10A", "CALC 10B", "CODE 30", "MOLE 2A", "CODE 15")


def main():
    with run_kernel() as kernel:

        def run(code):
            """As JupyterLab sends it, so that the kernel knows when a cell is run again."""
            request = kernel.session.msg("execute_request", metadata={"cellId": "the cell"})
            request["content"] = {"code": code, "silent": False, "allow_stdin": True}
            kernel.shell_channel.send(request)
            assert kernel.get_shell_msg()["content"]["status"] == "ok"
            printed = ""
            while (message := kernel.get_iopub_msg())["content"].get(
                "execution_state"
            ) != "idle" or message["parent_header"].get("msg_id") != request["msg_id"]:
                printed += message["content"].get("text", "")
            return printed

        run("%load_ext pathfinder_nb\n%pathfinder demo\nimport os, pathfinder_nb as pf")
        statm = Path("/proc", run("print(os.getpid())").strip(), "statm")
        resident = []
        for number in range(500):
            run(CELL.format(course=COURSES[number % 5], year=1920 + number // 5))
            resident.append(int(statm.read_text().split()[1]) / 256)
    early, late = resident[49], resident[-1]
    print(f"after 50: {early:.0f} MiB; after 500: {late:.0f} MiB; {late / early - 1:+.1%}")


if __name__ == "__main__":
    main()
