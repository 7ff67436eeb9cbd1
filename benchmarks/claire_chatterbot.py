"""ChatterBot's side of benchmarks.claire, run in an environment of its own: POOL.tsv PROMPTS.tsv OUT.tsv"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from chatterbot import ChatBot
from chatterbot.conversation import Statement


def main() -> None:
    """Store the pool as ListTrainer would, but in one batch, and answer each prompt with the default settings."""
    pool, dev = (
        [line.split("\t") for line in Path(path).read_text("utf-8").split("\n")[:-1]] for path in sys.argv[1:3]
    )
    with tempfile.TemporaryDirectory() as scratch:
        bot = ChatBot("peer", read_only=True, database_uri=f"sqlite:///{scratch}/peer.db")
        keys = iter(bot.tagger.get_text_index_string([text for pair in pool for text in pair]))
        statements = []
        for (prompt, reply), prompt_key, reply_key in zip(pool, keys, keys, strict=True):
            statements += [
                Statement(prompt, search_text=prompt_key, conversation="training"),
                Statement(
                    reply, prompt, search_text=reply_key, search_in_response_to=prompt_key, conversation="training"
                ),
            ]
        bot.storage.create_many(statements)
        lines, times = [], []
        for prompt, _ in dev:
            start = time.process_time()
            lines.append(f"{prompt}\t{bot.get_response(prompt)}\n")
            times.append(1000 * (time.process_time() - start))
    Path(sys.argv[3]).write_text("".join(lines), "utf-8")
    print(f"chatterbot: median {statistics.median(times):.2f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.2f} ms")


if __name__ == "__main__":
    main()
