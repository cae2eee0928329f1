"""A server's address, apart from the secrets that open it."""

from __future__ import annotations

import base64
import os
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from pytest_erbench.models.options import Options
from pytest_erbench.models.secrets import HIDDEN, hide

_OPENAI = "https://api.openai.com/v1"
_KEY_VARIABLE = "OPENAI_API_KEY"
_PLAIN_PARAMETERS = ("api-version",)  # any other in a URL may be a token
_SHORTEST_REAL_KEY = 16


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    url: str  # with neither credentials nor a query
    variable: str  # where the key comes from; empty for none
    problem: str | None  # why it cannot be asked
    query: dict[str, str] = field(repr=False)
    authorization: str | None = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def of(cls, options: Options) -> Endpoint:
        parts = urlsplit(options.base_url or _OPENAI)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
        variable = _KEY_VARIABLE if options.api_key_env is None else options.api_key_env
        key = os.environ.get(variable, "").strip() if variable else ""
        query = dict(parse_qsl(parts.query))
        secrets = [key, *(value for name, value in query.items() if name not in _PLAIN_PARAMETERS)]
        authorization = f"Bearer {key}" if key else None
        if parts.username or parts.password:
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            token = base64.b64encode(f"{user}:{password}".encode()).decode()
            authorization = f"Basic {token}"
            secrets += [token, password or user, parts.password or ""]
        return cls(
            url=url,
            variable=variable,
            problem=_problem(options, url, variable, key),
            query=query,
            authorization=authorization,
            secrets=tuple(secrets),
        )

    @property
    def shown(self) -> str:
        query = {k: v if k in _PLAIN_PARAMETERS else HIDDEN for k, v in self.query.items()}
        return f"{self.url}?{urlencode(query, safe='[]')}" if query else self.url

    @property
    def has_own_key(self) -> bool:
        return self.variable != _KEY_VARIABLE

    def hide(self, message: str) -> str:
        return hide(message, self.secrets)

    def hide_key(self, reply: str) -> str:
        """A short secret could be an ordinary word, which a reply must keep to be graded."""
        return hide(reply, (each for each in self.secrets if len(each) >= _SHORTEST_REAL_KEY))


def _problem(options: Options, url: str, variable: str, key: str) -> str | None:
    if key and not (key.isascii() and key.isprintable()):
        return f"cannot use the key in {variable}, which has characters that no header can carry"
    if options.api_key_env and not key:
        # Anything but the usual capitals may be the key itself, given by mistake.
        named = variable if variable.isupper() else "the variable that api_key_env names"
        return f"needs a key, but {named} is not set"
    if url == _OPENAI and not key:
        return (
            f"would be asked at {_OPENAI}, which needs a key. Set {_KEY_VARIABLE}, or name "
            "another server with --erbench-base-url."
        )
    return None
