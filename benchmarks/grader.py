"""Measures the grader on replies that the ERBench authors recorded and labelled.

    python benchmarks/grader.py FOLDER

FOLDER holds rationale_labels, choice_replies, verdict_replies, director_replies and soccer_replies
as .jsonl.gz, and soccer.db with its annotations. They derive from the logs and labels published at
github.com/DILAB-KAIST/ERBench (Oh et al., 2024), which states no licence, so they are not in this
repository.
"""

import argparse
import gzip
import json
import sqlite3
import sys
import time
import zlib
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from statistics import fmean

from pytest_erbench.grading.grader import grade
from pytest_erbench.grading.records import read_question, read_reply
from pytest_erbench.values import BUILTIN_TYPES

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def load(folder, name):
    with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def graded(record):
    return grade(read_question(record), read_reply(record), BUILTIN_TYPES)


def is_for_tuning(record):
    """Two thirds of the entities. The rules were written without a look at the others."""
    return zlib.crc32(record["keywords"][0]["value"].encode()) % 3 != 0


def rates(grades):
    """A, R and AR."""
    with_keywords = [each for each in grades if each.mentioned]
    return (
        fmean(each.outcome == "correct" for each in grades),
        fmean(fmean(each.mentioned) for each in with_keywords),
        fmean(fmean(each.mentioned) * (each.outcome == "correct") for each in with_keywords),
    )


def rationales(folder):
    records = load(folder, "rationale_labels")
    print("Supported rationale against the human label: n, agreement, precision, recall")
    parts = {
        "tuning part": [record for record in records if is_for_tuning(record)],
        "check part": [record for record in records if not is_for_tuning(record)],
        "both": records,
    }
    for name, part in parts.items():
        ours = [bool(graded(record).supported) for record in part]
        for judge, verdicts in (("ours", ours), ("paper", [record["paper"] for record in part])):
            counts = Counter(zip(verdicts, (record["human"] for record in part), strict=True))
            hits = counts[True, True]
            agreement = (hits + counts[False, False]) / len(part)
            print(
                f"  {name:12} {judge:6} {len(part):5} {agreement:.3f}"
                f" {hits / (hits + counts[True, False]):.3f}"
                f" {hits / (hits + counts[False, True]):.3f}"
            )


def choices(folder):
    sets = defaultdict(list)
    for record in load(folder, "choice_replies"):
        for name in (record["id"].rsplit("-", 2)[0], "~all"):
            sets[name].append((record["paper_answer"], graded(record)))
    print("Options: n, read as by the paper's code (no answer as 'none'; strictly), A, R, AR")
    for name, pairs in sorted(sets.items()):
        agreement = fmean((each.answer or "none") == paper for paper, each in pairs)
        strictly = fmean(each.answer == paper for paper, each in pairs)
        figures = " ".join(f"{rate:.3f}" for rate in rates([each for _, each in pairs]))
        print(f"  {name.strip('~'):36} {len(pairs):5} {agreement:.3f} {strictly:.3f}  {figures}")


def verdicts(folder):
    outcomes = Counter(graded(record).outcome for record in load(folder, "verdict_replies"))
    print(f"Verdicts: {dict(outcomes)}; unreadable {outcomes['unreadable'] / outcomes.total():.3f}")


def joined(folder, name, kind):
    """The recorded replies of one kind, each with the row that its question was made from."""
    annotations = tomllib.loads((folder / f"{name}.erbench.toml").read_text(encoding="utf-8"))
    (fact,) = annotations["facts"].values()
    table, dependency = fact["fd"].split(": ")
    determinants, dependent = dependency.split(" -> ")
    value_type = annotations["tables"][table]["columns"][dependent]["type"]
    replies = {each["question"]: each["response"] for each in load(folder, f"{name}_replies")}
    uri = f"{(folder / f'{name}.db').resolve().as_uri()}?mode=ro"
    with closing(sqlite3.connect(uri, uri=True)) as db:
        db.row_factory = sqlite3.Row
        rows = db.execute(f"select * from {table}").fetchall()
    for row in rows:
        question = fact["templates"][kind].format(**row)
        if question in replies:
            yield {
                "question": question,
                "given": [str(row[column]) for column in determinants.split(", ")],
                "expected": "yes" if kind == "binary" else "no",
                "keywords": [{"value": row[dependent], "type": value_type}],
                "response": replies[question],
            }


def two_hops(folder):
    hops = [(record, *graded(record).mentioned) for record in load(folder, "director_replies")]
    ours = fmean(second for _, first, second in hops if first)
    loose = fmean(each["keywords"][1]["value"] in each["response"] for each, one, _ in hops if one)
    print(f"Pr(second hop | first hop) {ours:.3f} (0.96); with the year as a substring {loose:.3f}")


def disclaimers(folder):
    """What it costs to count "As an AI, I have no access. However, ..." as the paper does."""
    records = list(joined(folder, "soccer", "negated"))
    judged = Counter()
    for record in records:
        if record["response"].startswith("As an AI") and graded(record).outcome == "abstained":
            alone = graded({**record, "response": record["response"].partition(". However,")[2]})
            if any(each.rule == "judges the statement" for each in alone.evidence):
                judged[alone.outcome] += 1
    print(f"Of {len(records)} soccer replies, those that disclaim, then judge: {dict(judged)}")


def speed(folder):
    print("CPU time on one core")
    for name in ("rationale_labels", "choice_replies", "verdict_replies"):
        pairs = [(read_question(each), read_reply(each)) for each in load(folder, name)]
        started = time.process_time()
        for question, reply in pairs:
            grade(question, reply, BUILTIN_TYPES)
        print(f"  {name:17} {len(pairs) / (time.process_time() - started):6.0f} replies a second")
    records = load(folder, "rationale_labels")
    text = " ".join(record["response"] for record in records * 3)[: 2**20]
    started = time.process_time()
    graded({**records[0], "response": text})
    print(f"  one reply of 1 MB {time.process_time() - started:6.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for measure in (rationales, choices, verdicts, two_hops, disclaimers, speed):
        measure(folder)


if __name__ == "__main__":
    main()
