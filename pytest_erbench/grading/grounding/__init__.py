"""Field-level grounding: is each extracted value in the document that it came from?"""

from pytest_erbench.grading.grounding.detector import grounding
from pytest_erbench.grading.grounding.findings import FieldScore, Grounding

__all__ = ["FieldScore", "Grounding", "grounding"]
