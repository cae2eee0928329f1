"""Chooses the method by which the five dimensions are measured."""

from __future__ import annotations

from pytest_erbench.errors import unknown
from pytest_erbench.grading.dimensions.method import LEXICAL, Method
from pytest_erbench.models import semantic

_CHOICES = ("auto", "lexical", "semantic")


def load_method(name: str) -> Method:
    """ "auto" is semantic where the extra is installed. No model is loaded until it is used."""
    if name not in _CHOICES:
        raise unknown("method", name, _CHOICES, "--erbench-method")
    if name == "lexical" or (name == "auto" and not semantic.installed()):
        return LEXICAL
    models = semantic.SemanticModels()
    return Method("semantic", models.similarities, models.entailments)
