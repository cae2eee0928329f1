"""What a report says about a model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class ModelInfo:
    """Safe to print and to store: it holds no key, header or URL credential."""

    label: str
    spec: str = ""
    revision: str | None = None  # given by the user, or the digest of embedded weights
    settings: Mapping[str, Any] = field(default_factory=dict)  # as sent, after any repair
    input_price: float | None = None  # per million tokens
    output_price: float | None = None
    # Of every request that was sent, graded or not. They tell of a run, not of which model it was.
    input_tokens: int | None = field(default=None, compare=False)
    output_tokens: int | None = field(default=None, compare=False)
