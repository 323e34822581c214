"""Where a server is, and the key that it takes."""

import os
import re
from base64 import b64encode
from functools import cached_property
from urllib.parse import SplitResult, parse_qsl, quote_plus, unquote, urlencode, urlsplit

import openai

from promptclf.errors import ModelError

TIMEOUT = 600.0  # seconds; a server on a CPU queues requests for minutes
_SHORTEST_SECRET = 8  # characters: hiding a shorter one would blot out ordinary words
_THIS_MACHINE = re.compile(r"(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|::1")
_AZURE = re.compile(r".+\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)")


class Endpoint:
    def __init__(self, base_url: str | None) -> None:
        address = _parse(base_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1")
        host = address.hostname or ""
        path = re.sub(r"/(?:chat/completions|responses|decisions)$", "", address.path.rstrip("/"))
        self._query = dict(parse_qsl(address.query))
        self.on_this_machine = bool(_THIS_MACHINE.fullmatch(host))
        self.at_openai = host == "api.openai.com"
        at_azure = bool(_AZURE.fullmatch(host))
        self._needs_key = self.at_openai or at_azure

        if at_azure and path in ("", "/openai"):
            path, self._query = "/openai/v1", {}
        if "/openai/deployments/" in path and "api-version" not in self._query:
            raise ModelError("An Azure deployment's URL needs its ?api-version=, or end the base URL in /openai/v1.")
        # A gateway or a tunnel hides Azure's host. The path alone shows nothing: other providers use it too.
        self.like_azure = at_azure or "api-version" in self._query or (self.on_this_machine and path == "/openai/v1")

        self._key_names = ["AZURE_OPENAI_API_KEY", "OPENAI_API_KEY"] if self.like_azure else ["OPENAI_API_KEY"]
        self._key = _read_key(self._key_names)
        self._secrets = [self._key, *_secrets_in(address)] if self._key else _secrets_in(address)
        self._base_url = f"{address.scheme}://{address.netloc}{path}"
        self.server = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{path}"

    @property
    def public_url(self) -> str:
        """The base URL without any part that could be a secret."""
        version = self._query.get("api-version")
        return f"{self.server}?{urlencode({'api-version': version})}" if version else self.server

    @cached_property
    def client(self) -> openai.OpenAI:
        """Made for the first request, so that an estimate needs no key."""
        if self._needs_key and not self._key:
            raise ModelError(f"Set {self._key_names[0]}, or give the base URL of another server.")
        return openai.OpenAI(
            base_url=self._base_url,
            api_key=self._key or "none",
            default_headers={"api-key": self._key} if self.like_azure and self._key else None,
            default_query=self._query,
            timeout=openai.Timeout(TIMEOUT, connect=10),
            max_retries=0,
            http_client=openai.DefaultHttpx2Client(
                trust_env=not self.on_this_machine,  # text for this machine must not go out through a proxy
                follow_redirects=not self.like_azure,  # a redirect would carry the api-key header along
            ),
        )

    def without_key(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text


def _secrets_in(address: SplitResult) -> list[str]:
    """Its password and its query's values, in each form that a server's error may quote."""
    password = unquote(address.password or "")
    values = [password, *(value for name, value in parse_qsl(address.query) if name != "api-version")]
    login = b64encode(f"{unquote(address.username or '')}:{password}".encode()).decode()
    forms = [login, *values, *map(quote_plus, values)]
    return [form for form in forms if len(form) >= _SHORTEST_SECRET]


def _parse(url: str) -> SplitResult:
    try:
        address = urlsplit(url)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0 and url.isprintable():
            return address
    except ValueError:
        pass
    raise ModelError("The base URL must look like http://localhost:8080/v1.")


def _read_key(names: list[str]) -> str:
    for name in names:
        if key := os.environ.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise ModelError(f"{name} holds a character that no key has, such as a curly quote.")
            return key
    return ""
