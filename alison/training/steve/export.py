"""Write a sandwich as small ONNX graphs with integer weights, and read one back to train it further."""

import copy
import json
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from alison.engines.steve.decoding import CHOICES
from alison.engines.steve.network import DESCRIPTION, GRAPHS, TABLE
from alison.engines.steve.words import LONGEST_PROMPT
from alison.training.steve.network import GAIN, Sandwich, merged
from alison.training.steve.settings import Settings

# Processors without VNNI add two products in 16 bits, which full bytes would overflow.
_LEVELS = 63
# The table is the largest part, and few levels compress well.
_TABLE_LEVELS = 21


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, inputs: Tensor, levels: Tensor, scales: Tensor) -> Tensor:
        return inputs @ (levels * scales)

    @staticmethod
    def symbolic(graph: Any, inputs: Any, levels: Any, scales: Any) -> Any:
        result = graph.op("com.microsoft::DynamicQuantizeMatMul", inputs, levels, scales)
        return result.setType(inputs.type().with_sizes([None] * (inputs.type().dim() - 1) + levels.type().sizes()[1:]))


def _rounded(weight: Tensor, most: int) -> tuple[Tensor, Tensor]:
    """Whole numbers, and a scale for each row."""
    scales = weight.abs().amax(1).clamp(min=1e-8) / most
    return (weight / scales[:, None]).round().to(torch.int8), scales


class _Whole(nn.Module):
    """Stands in for a linear layer, with whole numbers."""

    levels: Tensor
    scales: Tensor

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        levels, scales = _rounded(weight, _LEVELS)
        self.register_buffer("levels", levels.T.contiguous())
        self.register_buffer("scales", scales)
        self.bias = bias

    def forward(self, inputs: Tensor) -> Tensor:
        product: Tensor = _Product.apply(inputs, self.levels, self.scales)  # type: ignore[no-untyped-call]
        return product if self.bias is None else product + self.bias


class _Graphs(nn.Module):
    """The network cut into the pieces that `alison.engines.steve.network` calls."""

    forward: Callable[..., Any]

    def __init__(self, net: Sandwich) -> None:
        super().__init__()
        self.net = net = copy.deepcopy(net).cpu().eval().requires_grad_(False)
        self.words = _Whole(net.table.weight[: net.spoken], net.decoder.bias)
        for name, part in list(net.named_modules()):
            if isinstance(part, nn.Linear):
                net.set_submodule(name, _Whole(part.weight, part.bias))

    def read(self, byte: Tensor, state: Tensor) -> Tensor:
        return self.net.speller.encoder.step(self.net.speller.bytes(byte), state)

    def middle(self, last: Tensor, first: Tensor, mean: Tensor) -> tuple[Tensor, ...]:
        meaning = self.net.encoder.meaning(last, first, mean)
        # The product keeps the third output apart from the first where a middle has no reply side.
        return meaning, self.net.middle(meaning), self.net.middle.as_answer(meaning) * 1

    def begin(self, meaning: Tensor, vectors: Tensor, states: Tensor) -> tuple[Tensor, ...]:
        return *self.net.decoder.begin(meaning), self.net.decoder.remember(vectors, states) + 0 * vectors[..., :1]

    def step(
        self, vectors: Tensor, state: Tensor, memory: Tensor, prompt: Tensor, wanted: Tensor
    ) -> tuple[Tensor, ...]:
        decoder = self.net.decoder
        state = decoder.recurrent.step(vectors, state)
        attended, pointed = decoder.attend(state[None], memory, 0 * memory[..., 0])
        scores = self.words(decoder.emit(decoder.think(attended[0])))
        chances = merged(scores, pointed[0], prompt[None], LONGEST_PROMPT)
        return state, *chances.topk(CHOICES), chances.gather(1, wanted[:, None])[:, 0]


def export(net: Sandwich, capitals: Mapping[str, str], folder: Path) -> None:
    """Write all that the engine needs into the folder."""
    graphs, width = _Graphs(net), net.settings.width
    whole = graphs.net
    index, word, meaning = torch.ones(3, dtype=torch.long), torch.ones(3, width), torch.ones(3, 2 * width)
    prompt = torch.ones(1, 5, width), torch.ones(1, 5, 2 * width)
    memory = graphs.begin(meaning, *prompt)[2]
    pieces: dict[str, tuple[Callable[..., Any], tuple[Tensor, ...]]] = {
        "read": (graphs.read, (index, word)),
        "spell": (whole.speller.step, (index, word)),
        "guess": (whole.guessed, (word,)),
        "onward": (whole.encoder.onward.step, (word, word)),
        "backward": (whole.encoder.backward.step, (word, word)),
        "middle": (graphs.middle, (word, word, meaning)),
        "begin": (graphs.begin, (meaning, *prompt)),
        "step": (graphs.step, (word, meaning, memory, torch.ones(5, dtype=torch.long), index)),
    }
    for name, (function, inputs) in pieces.items():
        graphs.forward = function
        axes = {f"in{i}": {int(each.dim() == 3): f"size{i}"} for i, each in enumerate(inputs)}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                graphs.eval(),
                tuple(each.clone() for each in inputs),
                folder / f"{name}.onnx",
                input_names=list(axes),
                dynamic_axes=axes,
                opset_version=17,
                dynamo=False,
                do_constant_folding=False,
            )
    levels, scales = _rounded(whole.listed(torch.arange(len(net.words))), _TABLE_LEVELS)
    np.savez_compressed(folder / TABLE, levels=levels.numpy(), scales=scales.numpy())
    description = {"settings": net.settings.model_dump(), "words": net.words, "capitals": dict(capitals)}
    text = json.dumps(description, ensure_ascii=False, separators=(",", ":"))
    (folder / DESCRIPTION).write_text(text, encoding="utf-8")


def restore(folder: Path, **changes: Any) -> tuple[Sandwich, dict[str, str]]:
    """The torch network that a folder was exported from, to within rounding, and its capitals."""
    description = json.loads((folder / DESCRIPTION).read_text(encoding="utf-8"))
    net = Sandwich(Settings(**description["settings"] | changes), description["words"])
    stored = {
        each.name.removeprefix("net."): torch.tensor(onnx.numpy_helper.to_array(each))
        for name in GRAPHS
        for each in onnx.load(folder / f"{name}.onnx").graph.initializer
    }
    for part in [name.removesuffix(".levels") for name in stored if name.endswith(".levels")]:
        stored[f"{part}.weight"] = (stored[f"{part}.levels"] * stored[f"{part}.scales"]).T
    with np.load(folder / TABLE) as table:
        rows = torch.from_numpy(table["levels"] * table["scales"][:, None]) / GAIN
    stored["table.weight"] = torch.cat([stored["words.weight"], rows[net.spoken :]])
    # The pupil and the layer that spells new words take no part in answering, so they are not exported.
    net.load_state_dict(stored, strict=False)
    return net.eval(), description["capitals"]
