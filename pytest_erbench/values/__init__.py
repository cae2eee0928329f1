"""Value types: how a value is inferred, rendered and matched. One file per type."""

from collections.abc import Sequence

from pytest_erbench.values.base import Types, ValueType

_NAMES = ("text", "title", "person", "organisation", "place", "code", "number", "year", "date")
BUILTIN_TYPES: Types = {name: type(name, (ValueType,), {"name": name})() for name in _NAMES}


def pytest_erbench_value_types() -> list[ValueType]:
    return list(BUILTIN_TYPES.values())


def infer_type(column: str, samples: Sequence[object], types: Types) -> ValueType:
    """The type that fits a column best, by its name and some of its values."""
    return max(types.values(), key=lambda each: each.infer(column, samples))
