"""What the detector returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

GROUNDED = 0.3  # up to here a value is in the document
THRESHOLD = 0.7  # up to here it is partly inferred; above, hallucinated


@dataclass(frozen=True, slots=True)
class FieldScore:
    """How far one value is from the document: from 0 (copied) to 1 (invented)."""

    value: object
    score: float
    reason: str
    span: tuple[int, int] | None = None  # where the evidence is in the document
    evidence: str | None = None


@dataclass(frozen=True, slots=True)
class Grounding:
    """The scores of some extracted data against a document."""

    # By path, such as `items[0].price`. An object or a list has the score of its worst part.
    fields: Mapping[str, FieldScore]
    leaves: tuple[str, ...]  # the paths of the single values, without nulls
    threshold: float = THRESHOLD

    @property
    def score(self) -> float:
        """The document's score: the mean over the values that were given."""
        return fmean(self.fields[path].score for path in self.leaves) if self.leaves else 0.0

    @property
    def hallucinated(self) -> list[str]:
        """The paths of the values that score above the threshold."""
        return [path for path in self.leaves if self.fields[path].score > self.threshold]

    def assert_grounded(self) -> None:
        """Fail a test, with each hallucinated value and the reason, if there is one."""
        __tracebackhide__ = True
        failed = {path: self.fields[path] for path in self.hallucinated}
        if failed:
            lines = [
                f"  {path} = {field.value!r} scores {field.score:.2f}: {field.reason}"
                for path, field in failed.items()
            ]
            heading = f"{len(failed)} of {len(self.leaves)} values are not in the document:"
            raise AssertionError("\n".join([heading, *lines]))
