"""Writing the ONNX exports that the engines run."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn


def save_graph(network: nn.Module, example: Tensor, axes: Mapping[str, Mapping[int, str]], path: Path) -> None:
    """Export a network of one input and one output. `axes` names those two, and their axes that may vary."""
    taken, given = axes
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(), (example,), path, input_names=[taken], output_names=[given], dynamic_axes=axes, dynamo=False
        )
