import pytest

from engine.data.readers import read


@pytest.fixture
def load(tmp_path):
    """Write text or bytes to a file, and read it."""

    def load(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, **options)

    return load


@pytest.fixture
def contents():
    """A table as {name: texts}."""
    return lambda table: {each.name: [each.text(row) for row in range(len(table))] for each in table.columns}


@pytest.fixture
def notice():
    """The one notice that holds the given words."""

    def notice(table, words):
        (found,) = [each for each in table.notices if words in each.text]
        return found

    return notice
