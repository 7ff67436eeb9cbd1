def test_a_card_a_nickname_and_a_conversation(alison, tmp_path):
    assert "goose" in alison("quote", "goblin", "--about", "goose", "--out", tmp_path / "card.png").out
    assert (tmp_path / "card.png").read_bytes().startswith(b"\x89PNG")
    assert alison("nickname", "captain", "--seed", 1).out == alison("nickname", "captain", "--seed", 1).out != ""
    lines = alison("conversation", "grandma", "captain").out.splitlines()
    assert [line.partition(":")[0] for line in lines] == ["grandma", "captain"] * 3


def test_a_card_replaces_no_other_kind_of_file(alison, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("keep")
    assert ".png" in alison("quote", "goblin", "--out", notes).err
    assert notes.read_text() == "keep"
    assert "Cannot write" in alison("quote", "goblin", "--out", tmp_path / "missing" / "card.png").err
