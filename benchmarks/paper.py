"""Reproduces the ERBench paper's GPT-4 figures with the real plugin.

    python benchmarks/paper.py FOLDER

A loopback server plays back the authors' recorded replies. FOLDER holds their tables as
movie.db and soccer.db, annotated to give their exact questions, and the replies as
movie_replies.jsonl.gz and soccer_replies.jsonl.gz (`question`, `response`). The originals are
published at github.com/DILAB-KAIST/ERBench (Oh et al., 2024).
"""

from __future__ import annotations

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.server import Server

METRICS = ("A", "R", "AR", "H")
TOLERANCE = 0.02
PAPER = {
    "movie": {"binary": (0.58, 0.76, 0.57, 0.42), "negated": (0.45, 0.69, 0.44, 0.53)},
    "soccer": {"binary": (0.45, 0.64, 0.38, 0.38), "negated": (0.18, 0.46, 0.16, 0.03)},
}


def replay(folder: Path, name: str) -> dict[str, Any]:
    with gzip.open(folder / f"{name}_replies.jsonl.gz", "rt", encoding="utf-8") as lines:
        replies = {" ".join(r["question"].split()): r["response"] for r in map(json.loads, lines)}
    missing = (500, {"error": {"message": "no reply was recorded"}})
    with Server() as server, tempfile.TemporaryDirectory() as scratch:
        server.answer = lambda question: replies.get(question, missing)
        flags = {
            "db": (folder / f"{name}.db").resolve(),
            "model": "gpt-4",
            "base-url": server.url,
            "kinds": "binary,negated",
            "sample": "all",
            "model-option": "retries=0",
            "max": "errors=1%",
            "json": "report.json",
        }
        command = [
            sys.executable,
            "-m",
            "pytest",
            *(f"--erbench-{k}={v}" for k, v in flags.items()),
        ]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stdout[-3000:] + done.stderr)
        report: dict[str, Any] = json.loads(Path(scratch, "report.json").read_text("utf-8"))
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| ours (paper) | n | errors |", " | ".join(METRICS), "|")
    print("|---" * (len(METRICS) + 3) + "|")
    gaps = []
    for name, kinds in PAPER.items():
        rows = {row["kind"]: row for row in replay(folder, name)["summary"]}
        for kind, published in kinds.items():
            row = rows[kind]
            pairs = [(row[m], theirs) for m, theirs in zip(METRICS, published, strict=True)]
            gaps += [abs(ours - theirs) for ours, theirs in pairs]
            cells = " | ".join(f"{ours:.3f} ({theirs:.2f})" for ours, theirs in pairs)
            print(f"| {name}, {kind} | {row['n']} | {row['errors']} | {cells} |")
    within = sum(gap <= TOLERANCE for gap in gaps)
    print(f"\n{within} of {len(gaps)} within {TOLERANCE}; the largest gap is {max(gaps):.3f}")
    sys.exit(within < len(gaps))


if __name__ == "__main__":
    main()
