import asyncio

from alison.engines.conlang import dictionary
from alison.engines.conlang.parsing import Parser
from alison.services.conlang.folders import create
from tests.discord.reading import answer, text_of


async def test_shows_sentences_a_diagram_and_the_dictionary_that_the_terminal_makes(pond, tmp_path):
    result = await pond.newt.slash(pond.general, "conlang", seed=7, words=40)
    text, (attachment,) = text_of(result), answer(result).attachments
    written = (await attachment.read()).decode()
    _, language = await asyncio.to_thread(create, tmp_path / "same", {"seed": 7, "vocabulary": 40})
    assert written == language.dictionary
    assert "--seed 7 --vocabulary 40`" in text
    parser = Parser(dictionary.read(written))
    sentences = [line[2:].replace(".", " .").split() for line in text.splitlines() if line.startswith("> ")]
    assert len(sentences) == 4
    assert all(map(parser.accepts, sentences))
    assert "\nWALL " in text


async def test_again_invents_another_and_sizes_are_bounded(pond):
    result = await pond.newt.slash(pond.general, "conlang", seed=2**52, readable=True, words=10)
    other = text_of(await pond.toad.click(answer(result), label="Again"))
    assert "--vocabulary 10 --readable`" in other
    assert str(2**52) not in other
    words = pond.bot.tree.get_command("conlang").get_parameter("words")
    assert (words.min_value, words.max_value) == (10, 500)
