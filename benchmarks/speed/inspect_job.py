"""The same job in inspect-ai. Runs in an environment of its own, and on loopback alone.

Usage: python inspect_job.py QUESTIONS.jsonl BASE_URL CONCURRENCY
"""

import json
import os
import sys
from pathlib import Path


def stay_on_loopback(event, arguments):
    """Whatever telemetry or download the tool has, it ends here before it reaches the network."""
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        print(f"refused a connection to {host}", file=sys.stderr, flush=True)
        os._exit(1)


def main(questions, url, concurrency):
    sys.addaudithook(stay_on_loopback)
    os.environ.pop("INSPECT_TELEMETRY", None)
    os.environ.update(
        BENCH_API_KEY="none",
        BENCH_BASE_URL=url,
        NO_PROXY="127.0.0.1",
        XDG_DATA_HOME=str(Path.cwd()),
        XDG_CACHE_HOME=str(Path.cwd()),
    )
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import includes

    records = [json.loads(line) for line in Path(questions).read_text().splitlines()]
    samples = [Sample(input=r["question"], target=r["keywords"][0]["value"]) for r in records]
    [log] = inspect_ai.eval(
        inspect_ai.Task(dataset=samples, scorer=includes()),
        model="openai-api/bench/m",
        max_connections=int(concurrency),
        display="none",
    )
    if log.status != "success":
        raise SystemExit(str(log.error))
    print(f"inspect-ai {inspect_ai.__version__}")


if __name__ == "__main__":
    main(*sys.argv[1:])
