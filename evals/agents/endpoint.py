"""A client of one OpenAI-compatible chat endpoint. Follows no redirect and uses no proxy."""

import json
import time
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from evals.common import Row

PAUSES = (0, 1, 5, 20, 60)
REPLY_SECONDS = 600


class EndpointError(Exception):
    """The endpoint failed, which says nothing of the trial."""


@dataclass(frozen=True)
class Reply:
    message: Row
    input_tokens: int
    output_tokens: int


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(repr=False)

    def complete(self, messages: list[Row], tools: list[Row]) -> Reply:
        body = json.dumps({"model": self.model, "messages": messages, "tools": tools})
        for pause in PAUSES:
            time.sleep(pause)
            status, text = self._post(body)
            if status != 429 and status < 500:
                break
        if status != 200:
            raise EndpointError(f"the endpoint answered {status}: {text[:500]}")
        try:
            reply = json.loads(text)
            tokens = (int(reply["usage"][it]) for it in ("prompt_tokens", "completion_tokens"))
            return Reply(dict(reply["choices"][0]["message"]), *tokens)
        except (LookupError, TypeError, ValueError) as error:
            raise EndpointError(f"not a chat completion with `usage`: {text[:500]}") from error

    def _post(self, body: str) -> tuple[int, str]:
        url = urlsplit(self.url)
        if url.scheme not in ("http", "https") or not url.hostname:
            raise EndpointError("--endpoint must be an http:// or https:// address")
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        path = f"{url.path.rstrip('/')}/chat/completions" + (f"?{url.query}" if url.query else "")
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        try:
            with closing(connect(url.netloc, timeout=REPLY_SECONDS)) as connection:
                connection.request("POST", path, body, headers)
                response = connection.getresponse()
                return response.status, response.read().decode(errors="replace")
        except (OSError, HTTPException) as error:
            raise EndpointError(f"no answer from {url.hostname}: {error}") from error
