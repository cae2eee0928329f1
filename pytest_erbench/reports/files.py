"""Writing a report so that a reader finds the old one or the new one, never half of either."""

from __future__ import annotations

import os
from pathlib import Path

from pytest_erbench.errors import ErbenchError

_SQLITE = b"SQLite format 3\0"


def check_writable(path: Path) -> None:
    """Finds out before the first model call, and leaves nothing behind."""
    target = Path(os.path.realpath(path))
    try:
        if target.is_dir():
            raise _unwritable(path, "it is a folder")
        if target.is_file():
            with target.open("rb") as existing:
                if existing.read(len(_SQLITE)) == _SQLITE:
                    raise _unwritable(path, "it is a SQLite database")
        if not _is_stream(path):
            probe = _beside(target, next(folder for folder in target.parents if folder.exists()))
            probe.touch()
            probe.unlink()
    except OSError as error:
        raise _unwritable(path, error.strerror) from error


def write_atomically(path: Path, text: str) -> None:
    """Also makes the folders that `path` lacks. A symbolic link is followed, and stays."""
    check_writable(path)
    data = text.encode("utf-8", errors="backslashreplace")
    try:
        if _is_stream(path):
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise _unwritable(path, error.strerror) from error


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(target, target.parent)
    try:
        with draft.open("xb") as file:
            if target.exists():  # a report that was private stays so
                draft.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout, which is to be written to and not replaced."""
    return Path(path).exists() and not Path(path).is_file()


def _beside(target: Path, folder: Path) -> Path:
    return folder / f".{target.name[:100]}.{os.urandom(4).hex()}.tmp"


def _unwritable(path: Path, why: str | None) -> ErbenchError:
    return ErbenchError(f"cannot write the report {path}: {why}. Choose another path.")
