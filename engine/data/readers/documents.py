"""A folder of .txt files as a table of documents. Subfolders name their categories."""

from itertools import islice
from pathlib import Path

from engine.data.limits import MOST_DOCUMENTS, require_bytes
from engine.data.readers.files import mention_encoding, to_utf8
from engine.data.readers.grid import factorised
from engine.data.readers.reading import Reading, quoted_list
from engine.data.table import Column
from engine.errors import InputError
from engine.runtime.reporting import checkpoint
from engine.text import _

PREVIEW_DOCUMENTS = 100


def document_columns(folder: Path, reading: Reading) -> list[Column]:
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    files = sorted(
        islice((path for path in found if not any(part[0] == "." for part in path.parts)), MOST_DOCUMENTS + 1)
    )
    if len(files) > MOST_DOCUMENTS:
        raise InputError(_("The folder has over {most:,} files. Open a part of it.", most=MOST_DOCUMENTS))
    paths = [path for path in files if path.suffix.lower() == ".txt"]
    if not paths:
        raise InputError(_("The folder has no .txt files. To open a table, choose the file itself."))
    if others := [_printable(path.name) for path in files if path.suffix.lower() != ".txt"]:
        reading.inform(_("Only .txt files were read. Skipped: {names}.", names=quoted_list(others)))
    require_bytes(sum((folder / path).stat().st_size for path in paths))
    paths = paths[:PREVIEW_DOCUMENTS] if reading.head_only else paths
    texts, encodings = [], []
    for path in paths:
        try:
            texts.append(to_utf8((folder / path).read_bytes(), reading).decode().strip())
        except InputError as error:
            raise InputError(
                _("{name}: {reason}", name=_printable(str(path)), reason=error.message)
            ) from None
        encodings.append(reading.found["encoding"])
        checkpoint(len(texts) / len(paths))
    reading.found["encoding"] = next((each for each in encodings if each != "utf-8"), "utf-8")
    mention_encoding(reading)
    codes, distinct = factorised(["", *texts])
    columns = [
        Column.of_strings(
            "document", [_printable(path.with_suffix("").as_posix()) for path in paths], "label"
        ),
        Column("text", "text", codes[1:] - 1, distinct[1:]),
    ]
    categories = [_printable(path.parts[0]) if len(path.parts) > 1 else None for path in paths]
    return [*columns, Column.of_strings("category", categories, "target")] if any(categories) else columns


def _printable(name: str) -> str:
    """File names need not be valid text."""
    return name.encode(errors="replace").decode()
