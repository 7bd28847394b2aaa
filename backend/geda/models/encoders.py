"""Two ways to run a MiniLM without PyTorch. Each turns rows of token ids into a vector for every token."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Encoder = Callable[[NDArray[np.int64]], Any]

_HEADS = 12
_LAYERS = 12


def tokenizer(file: Path) -> Callable[[str], list[int]]:
    from tokenizers import Tokenizer

    loaded = Tokenizer.from_file(str(file))
    if hasattr(loaded, "compile"):  # since tokenizers 1.0
        compiled = loaded.compile()
        return lambda text: list(compiled.encode(text, padding=None).ids)
    loaded.no_padding()
    return lambda text: list(loaded.encode(text).ids)


def onnx(weights: Path) -> Encoder:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # it would keep the memory of the largest batch for good
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])

    def encode(ids: NDArray[np.int64]) -> Any:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0]

    return encode


def bert(weights: Path) -> Encoder:
    """The twelve-layer MiniLM in NumPy. Its vocabulary is 80% of the file and is read a row at a time."""
    from safetensors import safe_open

    file: Any = safe_open(weights, framework="numpy")
    vocabulary = "embeddings.word_embeddings.weight"
    names = file.keys()
    tensors = {name: file.get_tensor(name) for name in names if name != vocabulary}
    words = file.get_slice(vocabulary)

    def dense(x: Any, name: str) -> Any:
        flat = x.reshape(-1, x.shape[-1]) @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]
        return flat.reshape(*x.shape[:-1], -1)

    def norm(x: Any, name: str) -> Any:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        return x * tensors[f"{name}.LayerNorm.weight"] + tensors[f"{name}.LayerNorm.bias"]

    def attend(x: Any, name: str) -> Any:
        query, key, value = (
            dense(x, f"{name}.{part}").reshape(*x.shape[:2], _HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        return (shares / shares.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(x.shape)

    def encode(ids: NDArray[np.int64]) -> Any:
        x = np.array([[words[i : i + 1][0] for i in row] for row in ids.tolist()])
        x += tensors["embeddings.position_embeddings.weight"][: ids.shape[1]]
        x = norm(x + tensors["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in (f"encoder.layer.{n}" for n in range(_LAYERS)):
            attended = dense(attend(x, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
            x = norm(x + attended, f"{layer}.attention.output")
            inner = _gelu(dense(x, f"{layer}.intermediate.dense"))
            x = norm(x + dense(inner, f"{layer}.output.dense"), f"{layer}.output")
        return x

    return encode


def _gelu(x: Any) -> Any:
    """The usual tanh form, since NumPy has no error function."""
    return 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))
