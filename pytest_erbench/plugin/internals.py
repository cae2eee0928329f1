"""The few things that pytest has no public way to do, kept in one place."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pytest


def ini_values(config: pytest.Config) -> dict[str, Any]:
    """The ini keys that look like ours, as they were written: also misspelt ones."""
    private: Any = config
    if hasattr(config, "_inicfg"):
        found = {key: entry.value for key, entry in private._inicfg.items()}
    else:  # pytest 8 keeps -o apart
        overrides = (text.partition("=") for text in private._override_ini)
        found = {**private.inicfg, **{key: value for key, _, value in overrides}}
    return {key: value for key, value in found.items() if key.startswith("erbench")}


def fixture_definitions(
    test: pytest.Item | pytest.Metafunc,
) -> Mapping[str, Sequence[pytest.FixtureDef[Any]]]:
    """The definitions of each fixture that a test uses; the one in force is last."""
    node = test.definition if isinstance(test, pytest.Metafunc) else test
    info = getattr(node, "_fixtureinfo", None)
    return info.name2fixturedefs if info else {}


def defines_fixture(module: object, name: str) -> bool:
    return any(
        type(value).__name__ == "FixtureFunctionDefinition" and value.name == name
        for value in vars(module).values()
    )


def replace_fixture_value(fixturedef: pytest.FixtureDef[Any], value: object) -> None:
    assert fixturedef.cached_result is not None
    fixturedef.cached_result = (value, fixturedef.cached_result[1], None)


def forget_failures(config: pytest.Config, prefix: str) -> None:
    """Keeps tests that cannot be collected out of `--lf`'s list."""
    plugin = config.pluginmanager.get_plugin("lfplugin")
    if plugin is not None:
        failed = plugin.lastfailed
        for key in [key for key in failed if str(key).startswith(prefix)]:
            del failed[key]
