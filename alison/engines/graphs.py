"""Opening the ONNX exports that the engines run."""

from pathlib import Path
from typing import Any


def open_graph(model: Path | bytes) -> Any:
    """An ONNX Runtime session that keeps to one thread, and gives back what a large batch took."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(model, options)
