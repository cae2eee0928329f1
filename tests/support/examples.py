"""Where the example suites are."""

from pathlib import Path

ROOT = Path(__file__).parents[2] / "example_suites"
SUITES = {path.parent.name: path.parent for path in sorted(ROOT.glob("*/schema.sql"))}
