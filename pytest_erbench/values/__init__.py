"""Value types: how a value is inferred, rendered and matched. One file per type."""

from pytest_erbench.values.base import Types, ValueType

BUILTIN_TYPES: Types = {"text": ValueType()}


def pytest_erbench_value_types() -> list[ValueType]:
    return list(BUILTIN_TYPES.values())
