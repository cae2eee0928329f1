"""The two pretrained models of the extra `[semantic]`. Each is loaded once, when first used."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pytest_erbench.errors import ErbenchError

NLI_MODEL = "cross-encoder/nli-deberta-v3-small"
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

Pairs = Sequence[tuple[str, str]]


def installed() -> bool:
    return importlib.util.find_spec("sentence_transformers") is not None


class SemanticModels:
    def __init__(self) -> None:
        if not installed():
            raise ErbenchError(
                "semantic scoring needs sentence-transformers. "
                "Install it with: pip install 'pytest-erbench[semantic]'"
            )

    def similarities(self, pairs: Pairs) -> list[float]:
        """The cosine of each pair of texts, with opposites counted as unrelated."""
        if not pairs:
            return []
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        encoded = self._embedder.encode(texts, normalize_embeddings=True, show_progress_bar=False)
        vectors = dict(zip(texts, encoded, strict=True))
        return [min(1.0, max(0.0, float(vectors[a] @ vectors[b]))) for a, b in pairs]

    def entailments(self, pairs: Pairs) -> list[str]:
        """For each premise and hypothesis: "entailment", "contradiction" or "neutral"."""
        if not pairs:
            return []
        logits = self._cross_encoder.predict(list(pairs), show_progress_bar=False)
        labels = self._cross_encoder.config.id2label
        return [labels[int(row.argmax())] for row in logits]

    @cached_property
    def _embedder(self) -> Any:
        return _load("SentenceTransformer", EMBEDDING_MODEL)

    @cached_property
    def _cross_encoder(self) -> Any:
        return _load("CrossEncoder", NLI_MODEL)


def _load(class_name: str, model: str) -> Any:
    # By name, so that type checks don't depend on whether the extra is installed.
    library = importlib.import_module("sentence_transformers")
    importlib.import_module("transformers").logging.disable_progress_bar()
    try:
        return getattr(library, class_name)(model)
    except OSError as error:
        cause = str(error).partition("\n")[0]
        raise ErbenchError(
            f"cannot load {model}: {cause} Check the connection to Hugging Face, "
            "or pass --erbench-method lexical."
        ) from error
