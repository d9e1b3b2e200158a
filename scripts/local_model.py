"""Starts a small real model on loopback, runs a command against it, and stops it.

    python scripts/local_model.py python -m pytest tests/local_model
    python scripts/local_model.py pathfinder-nb evaluate --every 3 --answers

It needs `ollama` on the PATH and `pip install huggingface_hub gguf safetensors ml_dtypes`. The
first run downloads SmolLM3-3B (6 GB) and converts it; `--smollm2`, before the command, takes
SmolLM2-1.7B (3.4 GB) instead. The model is kept in .cache/ollama, or in OLLAMA_MODELS.

On a busy machine set LOCAL_MODEL_THREADS=1: the model's threads spin while they wait for each
other, so several that share their cores are far slower than one.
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
WEIGHTS = {"smollm3": "HuggingFaceTB/SmolLM3-3B", "smollm2": "HuggingFaceTB/SmolLM2-1.7B-Instruct"}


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


def create_model(model: str, name: str) -> None:
    from huggingface_hub import snapshot_download
    from smollm3_gguf import convert

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files = ["model*.safetensors", "config.json", "tokenizer*.json", "special_tokens_map.json"]
        snapshot_download(WEIGHTS[model], local_dir=folder, allow_patterns=files)
        if model == "smollm3":
            convert(folder, folder / "model.gguf")
            source, options = "./model.gguf", []
        else:
            source, options = ".", ["--quantize", "q8_0"]
        modelfile, template = folder / "Modelfile", (HERE / f"{model}.Modelfile").read_text("utf-8")
        modelfile.write_text(f"FROM {source}\n{template}", "utf-8")
        subprocess.run(["ollama", "create", name, *options, "-f", modelfile], check=True)


def with_threads(name: str, threads: int) -> str:
    """The name of a copy of the model, which shares its weights."""
    copy = f"{name}:threads-{threads}"
    with tempfile.TemporaryDirectory() as folder:
        modelfile = Path(folder, "Modelfile")
        modelfile.write_text(f"FROM {name}\nPARAMETER num_thread {threads}\n", "utf-8")
        subprocess.run(["ollama", "create", copy, "-f", modelfile], check=True, capture_output=True)
    return copy


def main(command: list[str]) -> int:
    model = "smollm3"
    if command[:1] == ["--smollm2"]:
        model, command = "smollm2", command[1:]
    if not command or not shutil.which("ollama"):
        sys.exit(__doc__)
    name = f"pathfinder-{model}"
    address = free_address()
    os.environ.setdefault("OLLAMA_MODELS", str(HERE.parent / ".cache" / "ollama"))
    # On two cores, reading the instructions for the first time takes minutes.
    os.environ.setdefault("PATHFINDER_TURN_TIMEOUT", "900")
    os.environ.update(
        OLLAMA_HOST=address,
        OLLAMA_NO_CLOUD="1",
        OLLAMA_BASE_URL=f"http://{address}/v1",
    )
    quiet = subprocess.DEVNULL
    with subprocess.Popen(["ollama", "serve"], stdout=quiet, stderr=quiet) as server:
        try:
            wait_for_server()
            if not succeeds("show", name):
                create_model(model, name)
            if threads := os.environ.get("LOCAL_MODEL_THREADS"):
                name = with_threads(name, int(threads))
            os.environ.update(PATHFINDER_MODEL=f"ollama:{name}", LOCAL_TEST_MODEL=f"ollama:{name}")
            return subprocess.call(command)
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
