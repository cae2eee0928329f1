"""The built-in providers, one to a module."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_erbench.models.provider import Provider


def pytest_erbench_providers() -> dict[str, type[Provider]]:
    from pytest_erbench.models.providers.function import FunctionProvider
    from pytest_erbench.models.providers.local import LocalProvider
    from pytest_erbench.models.providers.served import ServedProvider

    return {"openai": ServedProvider, "local": LocalProvider, "python": FunctionProvider}
