"""Writing a file so that it is either whole or as it was."""

import errno
import glob
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.data.table import new_token
from engine.errors import InputError
from engine.text import _

ABANDONED_SECONDS = 600
REASONS = {
    errno.ENOSPC: _("the disk is full. Free some space, or choose another disk"),
    errno.EACCES: _("it is read-only or open in another program. Close it there, or choose another place"),
    errno.EROFS: _("the disk is read-only. Choose another place"),
    errno.ENOENT: _("its folder does not exist. Choose another place"),
    errno.EISDIR: _("that is not an ordinary file. Choose another name"),
}


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """A stream to a draft beside `path`, which takes its place once all of it is on the disk."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    prefix = f".{target.name[:40]}."
    draft = target.parent / f"{prefix}{new_token()[:8]}.saving"
    try:
        # A rename would go through either of these.
        if target.exists() and not target.is_file():
            raise OSError(errno.EISDIR, "")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "")
        with draft.open("xb") as stream:
            if target.exists():
                with suppress(OSError):  # memory sticks have no modes
                    shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        reason = REASONS.get(error.errno or 0) or error.strerror or str(error)
        raise InputError(_("“{path}” could not be saved: {reason}.", path=str(path), reason=reason)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    _remove_abandoned_drafts(target.parent, prefix)


def _remove_abandoned_drafts(folder: Path, prefix: str) -> None:
    """A process that is killed in mid-save leaves its draft behind."""
    with suppress(OSError):
        for draft in folder.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 8}.saving"):
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                draft.unlink()
