"""One training loop for every stage of every scheme, with a budget and checkpoints."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from alison.engines.steve.words import letters
from alison.errors import AlisonError
from alison.progress import Progress, quietly
from alison.training.steve import losses
from alison.training.steve.batches import ODD_LETTERS, Pair, Sentence, batch_of, misspell, roughen
from alison.training.steve.network import Sandwich
from alison.training.steve.pairs import LONGEST_REPLY
from alison.training.steve.teaching import Lessons, Teacher

_SAVE_EVERY = 60
_SAID_BACK = 0.03
BREAD = ("table", "guess", "encoder", "pupil", "decoder")


class Stage(NamedTuple):
    """A task, its share of the budget, and the parts of the network that learn from it."""

    task: str
    share: float
    parts: tuple[str, ...]
    rate: float = 1
    blank: float = 0.05
    """The share of prompts that are left out, so that the decoder also learns what is said regardless."""
    stray: float = 0
    """The share of a sentence's words that are swapped for any at all, so that rare ones get enough practice."""


SCHEMES = {
    "staged": (
        Stage("words", 0.15, ("speller",)),
        Stage("sentences", 0.5, BREAD, stray=0.05),
        Stage("answers", 0.35, ("middle",)),
    ),
    "joint": (Stage("sentences", 0.65, ("speller", *BREAD), stray=0.05), Stage("answers", 0.35, ("middle",))),
    "end-to-end": (Stage("answers", 1, ("speller", "middle", *BREAD)),),
    "primed": (Stage("words", 0.06, ("speller",)), Stage("answers", 0.94, ("middle", *BREAD))),
}
TUNING = Stage("answers", 1, ("middle", *BREAD), 0.35)
POLISH = Stage("answers", 1, ("decoder",), 0.35)


def _half_precision_is_fast(device: torch.device) -> bool:
    return (
        torch.cuda.is_bf16_supported()
        if device.type == "cuda"
        else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    )


def precision(net: Sandwich) -> torch.autocast:
    """Computes in bfloat16 where that pays."""
    device = net.decoder.bias.device
    half = net.settings.width >= 64 and _half_precision_is_fast(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=half)


class Trainer:
    """Trains a network in place. Given a checkpoint file, it saves there every minute and resumes from there."""

    def __init__(self, net: Sandwich, progress: Progress = quietly, checkpoint: Path | None = None) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.net, self.settings = net.to(self.device), net.settings
        self.progress, self.checkpoint = progress, checkpoint
        self.rng = random.Random(net.settings.seed)
        self.steps = 0
        self._stages = 0
        self._origin = net.words
        self._saved: dict[str, Any] = {"stage": 0, "done": 0.0, "optimisers": []}
        if checkpoint and checkpoint.exists():
            self._resume(checkpoint)

    def _resume(self, checkpoint: Path) -> None:
        try:
            self._saved = saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
            same = saved["settings"] == self.settings.model_dump() and saved["origin"] == self._origin
        except Exception as error:
            raise AlisonError(f"{checkpoint} is not a checkpoint of STEVE's; name another file.") from error
        if not same:
            raise AlisonError(f"{checkpoint} is from a run with other settings or data; name another file.")
        self.steps, self.net.words = saved["steps"], saved["words"]
        self.rng.setstate(saved["rng"])
        torch.set_rng_state(saved["noise"])
        self.net.load_state_dict(saved["weights"])

    def run(self, stage: Stage, pairs: Sequence[Pair], teacher: Teacher | None = None) -> None:
        """Spend the stage's share of the budget. An encoder that learns from answers learns from `teacher` too."""
        self._stages += 1
        if self._stages < self._saved["stage"]:
            return
        optimisers, done = self._optimisers(stage), 0.0
        if self._stages == self._saved["stage"]:
            done = self._saved["done"]
            for optimiser, state in zip(optimisers, self._saved["optimisers"], strict=True):
                optimiser.load_state_dict(state)
        budget = stage.share * (self.settings.steps or 60 * self.settings.minutes)
        if done >= budget:
            return
        next_loss = self._task(stage, pairs, teacher)
        self.net.train()
        torch.set_flush_denormal(True)
        clock = saved = time.monotonic()
        while done < budget:
            rate = stage.rate * self.settings.rate * min(0.1 + 50 * done / budget, 1, 1.5 * (1 - done / budget))
            with precision(self.net):
                loss = next_loss()
            self._learn(loss, optimisers, rate)
            before, clock = clock, time.monotonic()
            done += 1 if self.settings.steps else clock - before
            if clock - saved > _SAVE_EVERY or done >= budget:
                self._save(done, optimisers)
                saved = clock
            self.progress(f"Learning {stage.task}", min(done, budget), budget)
        torch.set_flush_denormal(False)
        self.net.eval()

    def _learn(self, loss: Tensor, optimisers: Sequence[torch.optim.Optimizer], rate: float) -> None:
        self.net.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.net.parameters(), 1)
        for optimiser in optimisers:
            # Beside Muon, Adam has the table, whose rows are seldom seen and so need longer strides.
            optimiser.param_groups[0]["lr"] = rate * (1 if optimiser is optimisers[0] else 2)
            optimiser.step()
        self.steps += 1

    def _optimisers(self, stage: Stage) -> list[torch.optim.Optimizer]:
        """Muon for the matrices, which needs far fewer steps than Adam, and Adam for the rest."""
        for name, part in self.net.named_children():
            part.requires_grad_(name in stage.parts)
        matrices = {each.weight for each in self.net.modules() if isinstance(each, nn.Linear)}
        learning = [each for each in self.net.parameters() if each.requires_grad]
        if not _half_precision_is_fast(self.device):
            return [torch.optim.AdamW(learning, fused=True)]
        return [
            torch.optim.Muon(
                [each for each in learning if each in matrices],
                momentum=0.9,
                weight_decay=0.1,
                ns_steps=4,
                adjust_lr_fn="match_rms_adamw",
            ),
            torch.optim.AdamW([each for each in learning if each not in matrices], betas=(0.9, 0.98), fused=True),
        ]

    def _task(self, stage: Stage, pairs: Sequence[Pair], teacher: Teacher | None) -> Callable[[], Tensor]:
        net, rng = self.net, self.rng
        table = {word: row for row, word in enumerate(net.words)}
        rounds = self._rounds(pairs, min(self.settings.batch, len(pairs)))
        if stage.task == "answers":
            lessons = self._lessons(teacher, pairs) if teacher and "encoder" in stage.parts else None
            return lambda: self._answer_loss(stage, next(rounds), table, lessons)
        words = list(dict.fromkeys(word for pair in pairs for side in pair for word in side))
        if stage.task == "words":
            return lambda: losses.word_loss(net, torch.from_numpy(letters(self._drill(words))).to(self.device))

        def sentence_loss() -> Tensor:
            said = [[rng.choice(words) if rng.random() < stage.stray else w for w in each] for _, each in next(rounds)]
            chosen = [(self._blanked(stage, each), each) for each in said]
            return losses.sentence_loss(net, batch_of(chosen, table, self.device))

        return sentence_loss

    def _lessons(self, teacher: Teacher, pairs: Sequence[Pair]) -> Lessons:
        self.progress("Asking the teacher", 0, 0)
        with precision(self.net):
            return Lessons(teacher, pairs, self.settings.width)

    def _answer_loss(
        self, stage: Stage, given: Sequence[Pair], table: dict[str, int], lessons: Lessons | None
    ) -> Tensor:
        copies = int(_SAID_BACK * len(given)) if self.settings.attention else 0
        rough = [(roughen(prompt, self.rng), reply) for prompt, reply in given]
        chosen = [(prompt[:LONGEST_REPLY], prompt[:LONGEST_REPLY]) for prompt, _ in rough[:copies]]
        chosen += [(self._blanked(stage, prompt), reply) for prompt, reply in rough[copies:]]
        taught = lessons.of(given).to(self.device) if lessons else None
        return losses.answer_loss(self.net, batch_of(chosen, table, self.device), copies, taught)

    def _blanked(self, stage: Stage, prompt: Sentence) -> Sentence:
        return () if self.rng.random() < stage.blank else prompt

    def _rounds(self, pairs: Sequence[Pair], size: int) -> Iterator[Sequence[Pair]]:
        while True:
            shuffled = self.rng.sample(pairs, len(pairs))
            # Prompts of like length share a batch, which saves padding.
            for start in range(0, len(pairs), 6 * size):
                pool = sorted(shuffled[start : start + 6 * size], key=lambda pair: len(pair[0]))
                starts = range(0, len(pool) - size + 1, size)
                yield from (self.rng.sample(pool[at : at + size], size) for at in self.rng.sample(starts, len(starts)))

    def _drill(self, words: Sequence[str]) -> list[str]:
        """Words to spell: real ones, numbers, jumbles, slips and compounds, so that unseen ones are no surprise."""
        rng, third = self.rng, min(self.settings.batch, 256) // 3 + 1
        common = self.net.words[2:1000] or words
        return [
            *rng.choices(common, k=third // 4),
            *rng.choices(words, k=third),
            *(str(rng.randrange(10 ** rng.randint(2, 5))) for _ in range(third // 8)),
            *("".join(rng.choices(ODD_LETTERS, k=rng.randint(1, 6))) for _ in range(third // 4)),
            *(misspell(word, rng) for word in rng.choices(words, k=third)),
            *(word + rng.choice(words)[rng.randrange(-8, 0) :] for word in rng.choices(words, k=third // 2)),
        ]

    def _save(self, done: float, optimisers: Sequence[torch.optim.Optimizer]) -> None:
        if self.checkpoint is None:
            return
        state = {
            "settings": self.settings.model_dump(),
            "origin": self._origin,
            "words": self.net.words,
            "stage": self._stages,
            "done": done,
            "steps": self.steps,
            "rng": self.rng.getstate(),
            "noise": torch.get_rng_state(),
            "weights": self.net.state_dict(),
            "optimisers": [each.state_dict() for each in optimisers],
        }
        partial = self.checkpoint.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self.checkpoint)
