"""Sentiment beside VADER, TextBlob and classic OAT: python -m benchmarks.sentiment --data FOLDER"""

import argparse
import gzip
import json
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from sklearn.metrics import f1_score
from textblob import TextBlob
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from alison.engines import oat
from alison.engines.language import is_english
from alison.training.sentiment.sources import data_folder, read_labelled

SETS = ("tweeteval", "goemotions", "tse", "vader-tweets", "twitch")
CHAT_LINES = 30_000

Judge = Callable[[Sequence[str]], Iterable[str]]


def usual_label(score: float) -> str:
    """The peers' label, by the threshold that VADER's authors give."""
    return "positive" if score >= 0.05 else "negative" if score <= -0.05 else "neutral"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """The CPU time of one call."""
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def accuracy(model: oat.Model, vader: SentimentIntensityAnalyzer, folder: Path) -> None:
    """Print macro-F1 on each set, and how the lexicon agrees with Hu and Liu's."""
    analyser = oat.Analyser(model)
    theirs = [oat.read_list(folder / f"huliu-{side}.txt") for side in ("positive", "negative")]
    hu_liu = oat.Lexicon(*theirs)
    judges: dict[str, Judge] = {
        "ALISON": lambda texts: (each.label for each in analyser.verdicts(texts)),
        "VADER": lambda texts: (usual_label(vader.polarity_scores(text)["compound"]) for text in texts),
        "TextBlob": lambda texts: (usual_label(TextBlob(text).polarity) for text in texts),
        "Classic": lambda texts: (each.label for each in analyser.verdicts(texts, classic=True)),
        "Classic, Hu-Liu": lambda texts: (
            each.label for each in analyser.verdicts(texts, classic=True, lexicon=hu_liu)
        ),
    }
    print(f"{'Macro-F1':14}", *(f"{name:>16}" for name in judges))
    for name in SETS:
        labels, texts = zip(*read_labelled(folder / f"{name}.dev.tsv"), strict=True)
        scores = (f1_score(labels, list(judge(texts)), average="macro") for judge in judges.values())
        print(f"{name:14}", *(f"{100 * score:16.1f}" for score in scores))
    good, bad = map(set, model.lists)
    same = len(good.intersection(theirs[0])) + len(bad.intersection(theirs[1]))
    shared = same + len(good.intersection(theirs[1])) + len(bad.intersection(theirs[0]))
    print(f"Lexicon: {len(good):,} positive, {len(bad):,} negative; agrees on {same / shared:.1%} of {shared:,} words")


def speed(model: oat.Model, vader: SentimentIntensityAnalyzer, name: str, texts: Sequence[str]) -> None:
    """Print texts a second, each the best of three passes that start with nothing remembered."""
    ways: dict[str, Callable[[], object]] = {
        "scores": lambda: oat.Analyser(model).scores(texts),
        "with OAT's count": lambda: oat.Analyser(model).verdicts(texts),
        "VADER": lambda: [vader.polarity_scores(text) for text in texts],
        "language check alone": lambda: list(map(is_english, texts)),
    }
    passes = [[seconds(work) for work in ways.values()] for _ in range(3)]
    rates = (f"{way} {len(texts) / min(times):,.0f}" for way, *times in zip(ways, *passes, strict=True))
    print(f"Texts a second, {len(texts):,} {name}:", "; ".join(rates))


def main() -> None:
    """Run it all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path, default=Path(__file__).parents[1] / "models" / "sentiment")
    options = parser.parse_args()
    folder, model, vader = data_folder(options.data), oat.Model(options.model), SentimentIntensityAnalyzer()
    accuracy(model, vader, folder)
    texts = [text for name in SETS for _, text in read_labelled(folder / f"{name}.dev.tsv")]
    speed(model, vader, "texts of those sets", texts)
    with gzip.open(folder.parent / "chat" / "ubuntu-irc.jsonl.gz", "rt", encoding="utf-8") as file:
        speed(model, vader, "chat lines", [json.loads(line)["text"] for line in islice(file, CHAT_LINES)])
    analyser = oat.Analyser(model)
    one = statistics.median(seconds(analyser.verdicts, [text]) for text in texts[::20])
    long = seconds(analyser.verdicts, [" ".join(texts[1:200])[:6000]])
    size = sum(file.stat().st_size for file in options.model.iterdir())
    print(f"One text {one * 1000:.2f} ms; 6,000 characters {long * 1000:.1f} ms; model {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
