"""The Python API: `python notebook.py DATABASE MODEL`."""

import sys

import pytest_erbench

database, model = sys.argv[1:]
suite = pytest_erbench.open_suite(database)
print(suite.questions(sample=1)[0].text)

report = suite.run(model, kinds=["binary", "negated"], sample=5)
print(report)
print("AR:", report.summary[0]["AR"])
