"""An HTTP request: webhooks, Kodi, smart plugs."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from string import punctuation
from typing import Literal
from urllib.parse import quote, urlsplit

from pydantic import Field, SecretStr, field_validator

from flickcue.core.errors import SettingError
from flickcue.targets.base import (
    CONTROL_CHARACTERS,
    PLACEHOLDER,
    TIMEOUT_SECONDS,
    Command,
    Login,
    Send,
    TargetError,
    Template,
    awaiting_answer,
    from_environment,
    is_json,
)


class Http(Login):
    title = "An HTTP request"
    send_help = "The body, or a /path to add to the URL and then the body. An empty body is the gesture as JSON."
    examples = ('{"state": "toggle"}', "/light/on", "/gesture/{gesture}")

    url: Template = Field(title="URL", repr=False)  # a webhook's URL is a secret
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = Field("POST", title="Method")
    headers: dict[str, SecretStr] = Field(default_factory=dict)
    token_env: str | None = Field(None, title="Environment variable with a bearer token")

    @field_validator("method", mode="before")
    @classmethod
    def _in_any_case(cls, method: object) -> str:
        return str(method).upper()

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise SettingError("Give a whole URL, such as http://127.0.0.1:8080/hook.")
        if parts.username or PLACEHOLDER.search(parts.netloc):
            raise SettingError("Only a host and port may follow the //. Give a login as username and password_env.")
        return url

    def check_ready(self) -> None:
        # http.client would refuse these too, but it would quote the secret in its message.
        if any(CONTROL_CHARACTERS.search(name + value) for name, value in self._headers().items()):
            raise SettingError("A header or the token has a line break in it. Take it out.")

    @contextmanager
    def connect(self, gestures: Sequence[str]) -> Iterator[Send]:
        yield self._send

    def _headers(self) -> dict[str, str]:
        headers = {name.title(): value.get_secret_value() for name, value in self.headers.items()}
        if self.token_env:
            headers["Authorization"] = f"Bearer {from_environment(self.token_env)}"
        elif self.username:
            headers["Authorization"] = "Basic " + b64encode(f"{self.username}:{self.secret()}".encode()).decode()
        return headers

    def _send(self, command: Command) -> None:
        more, _, template = command.send.partition(" ") if command.send.startswith("/") else ("", "", command.send)
        url = urlsplit(self.url.rstrip("/") + more if more else self.url)
        path = quote(command.fill(url._replace(scheme="", netloc="", fragment="").geturl(), _segment), punctuation)
        body = None if self.method == "GET" else command.payload(template).encode()
        kind = "application/json" if not template or is_json(template) else "text/plain; charset=utf-8"
        # http.client follows no redirect, so the login goes to this host alone.
        connection = HTTPSConnection if url.scheme == "https" else HTTPConnection
        with closing(connection(url.netloc, timeout=TIMEOUT_SECONDS)) as link:
            link.connect()
            with awaiting_answer():
                try:
                    link.request(self.method, path or "/", body, {"Content-Type": kind} | self._headers())
                    answer = link.getresponse()
                except HTTPException as error:
                    raise TargetError(f"{url.netloc} gave no HTTP answer") from error
            answer.close()
        if answer.status >= 300:
            raise TargetError(f"{url.netloc} answered: {answer.status} {answer.reason}")


def _segment(name: str) -> str:
    return quote(name, safe="") if name.strip(".") else name.replace(".", "_")
