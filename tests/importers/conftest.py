import pytest

from alison.importers.files import files_in
from alison.importers.formats import recognise


@pytest.fixture
def read(tmp_path):
    """The format and the items of a file with this content."""

    def read(content, name="sample"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with files_in(path) as (file,):
            document = recognise(file)
            return document.format, list(document.items)

    return read


@pytest.fixture
def texts(read):
    return lambda content: [item.text for item in read(content)[1] if hasattr(item, "text")]
