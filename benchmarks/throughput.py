"""The runner's speed, as ratios measured in one run, through the real `pytest` command.

    python benchmarks/throughput.py [cold] [cached] [wrong] [scaling] [unused]
    python benchmarks/throughput.py cold --inspect /path/to/venv/bin/python

The job is 2,000 questions, 64 at once, to a loopback server that takes 200 ms for each. Times are
of the whole process, and the median of `--repeats` runs. Needs Linux and an idle machine.
Use an environment with the package alone: sqlite-utils imports pandas wherever it finds it.
For `--inspect`, make a virtual environment with `pip install inspect-ai openai`.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from speed.catalogue import make_catalogue, right, wrong
from speed.measure import measure
from speed.server import Server

CONCURRENCY = 64
LATENCY = 0.2
PYTEST = (sys.executable, "-m", "pytest")
ERBENCH = str(Path(sys.executable).with_name("erbench"))


def run_plugin(folder, server, questions, *flags):
    database = folder / f"catalogue{questions}.db"
    if not database.exists():
        make_catalogue(database, questions)
    server.arrivals.clear()
    job = (
        f"--erbench-db={database.name}",
        "--erbench-sample=all",
        "--erbench-model=m",
        f"--erbench-base-url={server.url}",
        f"--erbench-concurrency={CONCURRENCY}",
    )
    return measure([*PYTEST, *job, *flags], folder)


def run_cold(folder, server, questions, *flags):
    """With a cache that is empty, and is written."""
    with tempfile.TemporaryDirectory(dir=folder) as empty:
        run = run_plugin(folder, server, questions, f"--erbench-cache={empty}/c.db", *flags)
    expect(len(server.arrivals) == questions, f"{len(server.arrivals)} requests for {questions}")
    return run


def expect(condition, otherwise):
    if not condition:
        raise SystemExit(f"the benchmark did not measure what it should: {otherwise}")


def median(runs):
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def cold(folder, options):
    questions = options.questions
    ideal = questions * LATENCY / CONCURRENCY
    with Server(right, LATENCY) as server:
        busy = {}
        for _ in range(options.repeats):
            run = run_cold(folder, server, questions)
            busy[run] = server.busy_share(CONCURRENCY)
        ours = median(busy)
        yield f"{ours}; {ours.seconds / ideal:.2f} times the ideal of {ideal:.2f} s"
        yield f"the server was {busy[ours]:.0%} busy"
        if options.inspect:
            listing = [ERBENCH, "questions", f"catalogue{questions}.db", "--sample=all"]
            lines = measure(listing, folder).output.splitlines()
            (folder / "q.jsonl").write_text("\n".join(x for x in lines if x.startswith("{")))
            job = Path(__file__).absolute().parent / "speed" / "inspect_job.py"
            server.arrivals.clear()
            command = [options.inspect.absolute(), job, "q.jsonl", server.url, str(CONCURRENCY)]
            theirs = measure(command, folder)
            expect(len(server.arrivals) == questions, "inspect-ai asked another number")
            name, ratio = theirs.output.splitlines()[-1], theirs.seconds / ours.seconds
            yield f"{name}, one run: {theirs}; {ratio:.1f} times as long"


def cached(folder, options):
    (folder / "test_bare.py").write_text(
        f"import pytest\n\n@pytest.mark.parametrize('n', range({options.questions}))\n"
        "def test_empty(n):\n    pass\n"
    )
    ours, bare = [], []
    with Server(right, 0) as server:
        run_plugin(folder, server, options.questions)
        for _ in range(4 * options.repeats):  # these runs are short, and so noisy
            ours.append(run_plugin(folder, server, options.questions))
            expect(not server.arrivals, "a cached run sent requests")
            bare.append(measure([*PYTEST, "-p", "no:erbench", "test_bare.py"], folder))
    yield f"{median(ours)}; bare pytest on as many empty tests: {median(bare)}"
    ratios = [one.seconds / other.seconds for one, other in zip(ours, bare, strict=True)]
    low, middle, high = statistics.quantiles(ratios, n=4)
    yield f"{middle:.2f} times bare pytest ({len(ratios)} pairs; quartiles {low:.2f}, {high:.2f})"


def all_wrong(folder, options):
    runs = {right: [], wrong: []}
    with Server(right, 0) as server:
        for answer, accuracy in (right, 1), (wrong, 0):
            server.answer = answer
            flags = f"--erbench-cache={answer.__name__}.db", "--erbench-json=report.json"
            run_plugin(folder, server, options.questions, *flags)
            rows = json.loads((folder / "report.json").read_text())["summary"]
            expect({row["A"] for row in rows} == {accuracy}, f"not all {answer.__name__}")
        # From the cache, so that no wait for the server can hide a difference.
        for answer in [*runs] * options.repeats:
            flag = f"--erbench-cache={answer.__name__}.db"
            runs[answer].append(run_plugin(folder, server, options.questions, flag))
            expect(not server.arrivals, "a cached run sent requests")
    good, bad = median(runs[right]), median(runs[wrong])
    yield f"all right: {good}; all wrong: {bad}; {bad.seconds / good.seconds:.2f} times as long"


def scaling(folder, options):
    with Server(right, 0) as server:
        for questions in options.sizes:
            run = run_cold(folder, server, questions)
            each = run.seconds / questions * 1000
            yield f"{questions:,} questions, no latency, one run: {run}; {each:.2f} ms each"


def unused(folder, options):
    (folder / "test_one.py").write_text("def test_one():\n    pass\n")
    command = [*PYTEST, "-q", "test_one.py"]
    differences = [
        measure(command, folder).seconds - measure([*command, "-p", "no:erbench"], folder).seconds
        for _ in range(10 * options.repeats)
    ]
    added = statistics.median(differences) * 1000
    yield f"the plugin adds {added:.1f} ms (median of {len(differences)} pairs of runs)"


PARTS = {"cold": cold, "cached": cached, "wrong": all_wrong, "scaling": scaling, "unused": unused}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--questions", type=int, default=2000, help="an even number")
    parser.add_argument("--sizes", type=int, nargs="+", default=[2000, 20_000, 100_000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--inspect", type=Path, metavar="PYTHON", help="one that has inspect-ai")
    options = parser.parse_args()
    if strangers := set(options.parts) - PARTS.keys():
        parser.error(f"no part {min(strangers)!r}: choose from {', '.join(PARTS)}")
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "pytest.ini").touch()  # or else a project above it would lend its own
            with Server(right, 0) as server:
                run_cold(Path(folder), server, 20)  # lets Python compile what it imports
            for line in PARTS[name](Path(folder), options):
                print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
