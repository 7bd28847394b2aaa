"""Real servers for the tests and measurements: Ollama and Jupyter Enterprise Gateway, on loopback.

python scripts/servers.py install     # what the tests need; does nothing the second time
python scripts/servers.py ollama      # serve the 1.7B model of docs/measurements-models.md
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
import psutil

TOOLS = platformdirs.user_cache_path("geda-tests")
_BIN = "Scripts" if os.name == "nt" else "bin"

# Ollama's name for each → its source and quantisation. Neither is good enough for users.
SMALL, LARGER = "smol-135m", "smol-1.7b"
_MODELS = {
    SMALL: ("HuggingFaceTB/SmolLM2-135M-Instruct", "q8_0"),
    LARGER: ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "q4_K_M"),
}
_MODEL_FILES = [
    "model.safetensors",
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
]
# One thread: several wait for each other at every step, and crawl while tests run beside them.
_MODELFILE = '''FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


def program(environment: str, name: str) -> str | None:
    """A program in one of the environments that `install` has finished."""
    folder = TOOLS / environment
    if not (folder / ".complete").exists():
        return None
    return shutil.which(name, path=os.pathsep.join(map(str, [folder / _BIN, folder / "bin", folder])))


def ollama_program() -> str | None:
    return program("ollama", "ollama") or shutil.which("ollama")


def has_model(name: str) -> bool:
    return any((TOOLS / "ollama-models" / "manifests").glob(f"*/*/{name}/latest"))


def install() -> None:
    """Without micromamba, the parts that come from conda-forge are left out and their tests skip."""
    if not ollama_program():
        _from_conda_forge("ollama", ["ollama=0.24.0=cpu*"])
    if ollama_program():
        create_model(SMALL)
    _gateway_environment()
    # PyPI's PyTorch for Linux brings 3 GB of CUDA.
    _from_conda_forge(
        "torch", ["python=3.11", "pytorch-cpu", "sentence-transformers", "pydantic-settings", "platformdirs"]
    )


def _from_conda_forge(environment: str, packages: Sequence[str]) -> None:
    folder = TOOLS / environment
    if (folder / ".complete").exists():
        return
    if not shutil.which("micromamba"):
        print(
            f"micromamba is not installed, so the tests that need {environment} will skip.", file=sys.stderr
        )
        return
    shutil.rmtree(folder, ignore_errors=True)
    subprocess.run(["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", *packages], check=True)
    (folder / ".complete").touch()


def _gateway_environment() -> None:
    """Its own, because the gateway pins older Jupyter libraries than GEDA uses."""
    folder = TOOLS / "gateway"
    if (folder / ".complete").exists():
        return
    packages = ["jupyter-enterprise-gateway>=3.3,<4", "ipykernel", "pandas"]
    python = folder / _BIN / "python"
    shutil.rmtree(folder, ignore_errors=True)
    if uv := shutil.which("uv"):
        subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder], check=True)
        subprocess.run([uv, "pip", "install", "-q", "--python", python, *packages], check=True)
    else:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
    (folder / ".complete").touch()


def create_model(name: str) -> None:
    if has_model(name):
        return
    from huggingface_hub import hf_hub_download

    repository, quantisation = _MODELS[name]
    with tempfile.TemporaryDirectory() as folder, ollama() as url:
        for file in _MODEL_FILES:  # copies, because Ollama follows no link out of the folder
            shutil.copyfile(hf_hub_download(repository, file), Path(folder, file))
        Path(folder, "Modelfile").write_text(_MODELFILE, encoding="utf-8")
        command = [str(ollama_program()), "create", name, "-q", quantisation]
        subprocess.run(command, cwd=folder, env={**os.environ, "OLLAMA_HOST": url}, check=True)


@contextmanager
def ollama(port: int = 0) -> Iterator[str]:
    port = port or _free_port()
    environment = {
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_MODELS": str(TOOLS / "ollama-models"),
        "OLLAMA_NO_CLOUD": "1",
    }
    with _serving([str(ollama_program()), "serve"], environment, port):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def gateway(token: str, certificate: tuple[Path, Path] | None = None) -> Iterator[str]:
    """With TLS, given a certificate and its key."""
    port = _free_port()
    python = str(program("gateway", "python"))
    environment = {
        "EG_IP": "127.0.0.1",
        "EG_PORT": str(port),
        "EG_PORT_RETRIES": "0",
        "EG_RESPONSE_IP": "127.0.0.1",
        "EG_RESPONSE_PORT": str(_free_port()),
        "EG_AUTH_TOKEN": token,
        "EG_LIST_KERNELS": "True",
        "PATH": os.pathsep.join([str(Path(python).parent), os.environ["PATH"]]),
    }
    if certificate:
        environment["EG_CERTFILE"], environment["EG_KEYFILE"] = map(str, certificate)
    with _serving([python, "-m", "enterprise_gateway"], environment, port):
        yield f"https://localhost:{port}" if certificate else f"http://127.0.0.1:{port}"


@contextmanager
def _serving(command: Sequence[str], environment: dict[str, str], port: int) -> Iterator[None]:
    with tempfile.TemporaryFile() as log:
        server = psutil.Popen(command, env={**os.environ, **environment}, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 120
            while not _listens(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{command} did not start:\n{log.read().decode(errors='replace')}")
                time.sleep(0.1)
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                server.wait()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    if sys.argv[1:] == ["install"]:
        install()
    elif sys.argv[1:] == ["ollama"]:
        create_model(LARGER)
        with ollama(11534) as address, suppress(KeyboardInterrupt):
            print(f"GEDA_MODEL=ollama:{LARGER} GEDA_BASE_URL={address}; Ctrl+C stops it.", flush=True)
            while True:
                time.sleep(3600)
    else:
        sys.exit(__doc__)
