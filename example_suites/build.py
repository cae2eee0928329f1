"""Build example databases from their readable sources: `python build.py [FOLDER ...]`.

A suite's folder holds `schema.sql` and one CSV file for each table. With no folder named, every
suite beside this script is built.
"""

from __future__ import annotations

import csv
import sqlite3
import sys
from contextlib import closing
from pathlib import Path


def build(folder: Path, target: Path) -> None:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("PRAGMA page_size = 1024")  # the files are committed, so keep them small
        db.executescript((folder / "schema.sql").read_text(encoding="utf-8"))
        for source in sorted(folder.glob("*.csv")):
            _load(db, source)
        if dangling := db.execute("PRAGMA foreign_key_check").fetchall():
            raise SystemExit(f"{folder}: foreign keys that point nowhere: {dangling}")
        db.commit()
        with closing(sqlite3.connect(target)) as copy:
            db.backup(copy)


def _load(db: sqlite3.Connection, source: Path) -> None:
    with source.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    columns = ", ".join(f'"{name}"' for name in header)
    slots = ", ".join("NULLIF(?, '')" for _ in header)
    db.executemany(f'INSERT INTO "{source.stem}" ({columns}) VALUES ({slots})', rows)


def main(arguments: list[str]) -> None:
    folders = [Path(argument).resolve() for argument in arguments] or [
        schema.parent for schema in sorted(Path(__file__).parent.glob("*/schema.sql"))
    ]
    for folder in folders:
        target = folder / f"{folder.name}.db"
        build(folder, target)
        print(f"wrote {target}")


if __name__ == "__main__":
    main(sys.argv[1:])
