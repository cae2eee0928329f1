"""Runs a command, and measures it together with all processes that it starts. Linux only."""

import os
import re
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# Nothing of the caller's may point a client at a real server, or add to pytest's work.
_UNSET = ("OPENAI_", "PYTEST_", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu: float
    megabytes: float  # the sum of each process's peak, shared pages counted in each
    output: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.cpu:.2f} CPU s, {self.megabytes:.0f} MB"


def measure(command, folder):
    env = {name: value for name, value in os.environ.items() if not name.startswith(_UNSET)}
    peaks, ended = {}, threading.Event()
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
        watcher = threading.Thread(target=_watch, args=(process.pid, peaks, ended), daemon=True)
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        ended.set()
        watcher.join()
        output.seek(0)
        text = output.read()
    if process.returncode:
        raise SystemExit(f"{command} ended with status {process.returncode}:\n{text[-3000:]}")
    return Measured(seconds, usage.ru_utime + usage.ru_stime, sum(peaks.values()) / 1024, text)


def _watch(root, peaks, ended):
    while not ended.wait(0.05):
        family = [root]
        for pid in family:
            with suppress(OSError, TypeError):  # it has just ended
                peaks[pid] = int(re.search(r"VmHWM:\s+(\d+)", _read(f"{pid}/status"))[1])
                for task in Path(f"/proc/{pid}/task").iterdir():
                    family += map(int, _read(f"{pid}/task/{task.name}/children").split())


def _read(name):
    return Path("/proc", name).read_text()
