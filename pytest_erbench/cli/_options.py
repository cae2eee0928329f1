"""Options that several subcommands share."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import click


def with_extensions(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `--plugin`, and passes the command its `extensions`."""

    @click.option(
        "--plugin",
        "plugins",
        multiple=True,
        metavar="MODULE",
        help="Load hooks from this module, besides the installed plugins.",
    )
    @functools.wraps(command)
    def wrapper(*args: Any, plugins: tuple[str, ...], **kwargs: Any) -> Any:
        from pytest_erbench.run.extensions import load_extensions

        return command(*args, extensions=load_extensions(plugins), **kwargs)

    return wrapper
