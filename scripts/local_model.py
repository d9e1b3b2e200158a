"""Starts a small real model on loopback, runs a command against it, and stops it.

    python scripts/local_model.py python run.py test tests/local_model

It needs `ollama` on the PATH and `pip install huggingface_hub`. The first run downloads 3.4 GB.
The model is kept in .cache/ollama, or in OLLAMA_MODELS if that is set.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
WEIGHTS = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
NAME = "pathfinder-smollm2"


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def succeeds(*arguments: str) -> bool:
    return subprocess.run(["ollama", *arguments], capture_output=True).returncode == 0


def wait_for_server() -> None:
    deadline = time.monotonic() + 60
    while not succeeds("list"):
        if time.monotonic() > deadline:
            sys.exit("Ollama did not start within a minute.")
        time.sleep(0.5)


def create_model() -> None:
    from huggingface_hub import snapshot_download

    with tempfile.TemporaryDirectory() as folder:
        files = ["model.safetensors", "config.json", "tokenizer*.json", "special_tokens_map.json"]
        snapshot_download(WEIGHTS, local_dir=folder, allow_patterns=files)
        modelfile = Path(folder, "Modelfile")
        modelfile.write_text("FROM .\n" + (HERE / "smollm2.Modelfile").read_text("utf-8"), "utf-8")
        subprocess.run(["ollama", "create", NAME, "-q", "q8_0", "-f", modelfile], check=True)


def main(command: list[str]) -> int:
    if not command or not shutil.which("ollama"):
        sys.exit(__doc__)
    address = free_address()
    os.environ.setdefault("OLLAMA_MODELS", str(HERE.parent / ".cache" / "ollama"))
    os.environ.update(
        OLLAMA_HOST=address,
        OLLAMA_NO_CLOUD="1",
        OLLAMA_BASE_URL=f"http://{address}/v1",
        PATHFINDER_MODEL=f"ollama:{NAME}",
        LOCAL_TEST_MODEL=f"ollama:{NAME}",
    )
    quiet = subprocess.DEVNULL
    with subprocess.Popen(["ollama", "serve"], stdout=quiet, stderr=quiet) as server:
        try:
            wait_for_server()
            if not succeeds("show", NAME):
                create_model()
            return subprocess.call(command)
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
