"""Any OpenAI-compatible server, or several: vllm serve, llama-server, Ollama."""

import base64
import io
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cached_property
from threading import Event
from typing import Any

import numpy as np
from anyio.from_thread import start_blocking_portal

from ..schema.errors import WriterError
from ..schema.prompts import Completion, Marker, Prompt, Scores, Window
from .engine import SEED, Engine
from .models import ModelChoice
from .one_pass import marker_scores, scoring_request
from .servers import REQUESTS_PER_SERVER, RefusedError, Servers

_TOP_TOKENS = 20
_TRIAL = Window([1, 2], [Marker(1, 0, "risk", (1, 2, 3))])


class UrlEngine(Engine):
    def __init__(self, choice: ModelChoice) -> None:
        super().__init__(choice)
        self.capacity = 2 * REQUESTS_PER_SERVER * len(choice.urls)
        self._servers = Servers(choice.urls)
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())
        self._portal.start_task_soon(self._servers.watch)
        self._progress = Event()

    def can_score(self) -> bool:
        return self._scorer is not None

    @cached_property
    def _scorer(self) -> Callable[[Window], Awaitable[Scores]] | None:
        """The fastest way to read markers that the server has. Ollama has none."""
        for scorer in (self._score_in_one_pass, self._score_each_marker):
            try:
                self._portal.call(scorer, _TRIAL)
            except RefusedError, LookupError, TypeError:
                continue
            return scorer
        return None

    def score(self, window: Window) -> Future[Scores]:
        return self._start(self._scorer, window)

    def write(self, prompt: Prompt) -> Future[Completion]:
        return self._start(self._write, prompt)

    def advance(self) -> None:
        self._progress.wait()
        self._progress.clear()

    def close(self) -> None:
        self._portal.call(self._servers.close)
        self._portal.call(self._portal.stop, True)
        self._stack.close()

    def _start(self, work: Any, request: Window | Prompt) -> Future[Any]:
        async def attempt() -> Any:
            try:
                async with self._servers.slots:
                    return await work(request)
            except LookupError, TypeError, ValueError:
                raise WriterError("The server's answer is not in OpenAI's format.") from None
            finally:
                self.fault = self._servers.fault

        future = self._portal.start_task_soon(attempt)
        future.add_done_callback(lambda _: self._progress.set())
        return future

    async def _post(self, path: str, **body: Any) -> Any:
        answer = await self._servers.request(path, {"model": self.choice.model, **body})
        usage = dict(answer).get("usage") or {}
        cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        self.usage.prompt_tokens += usage.get("prompt_tokens", 0) - cached
        self.usage.generated_tokens += usage.get("completion_tokens", 0)
        return answer

    async def _write(self, prompt: Prompt) -> Completion:
        schema = {"name": "narrative", "schema": prompt.schema, "strict": True}
        answer = await self._post(
            "/v1/chat/completions",
            messages=prompt.messages,
            response_format={"type": "json_schema", "json_schema": schema},
            max_tokens=prompt.max_tokens,
            temperature=prompt.temperature,
            seed=SEED,
        )
        choice = answer["choices"][0]
        return Completion(choice["message"]["content"] or "", choice["finish_reason"] == "length")

    async def _score_in_one_pass(self, window: Window) -> Scores:
        ids, parameters = scoring_request(window)
        answer = await self._post(
            "/inference/v1/generate", token_ids=ids, sampling_params=parameters
        )
        rows = np.load(io.BytesIO(base64.b64decode(answer["prompt_token_id_logprobs"])))
        return marker_scores(window, rows)

    async def _score_each_marker(self, window: Window) -> Scores:
        """In order, so that each request finds the one before it in the server's prefix cache."""
        scores = []
        for marker in window.markers:
            answer = await self._post(
                "/v1/completions",
                prompt=window.ids[: marker.position + 1],
                max_tokens=1,
                temperature=0,
                logprobs=_TOP_TOKENS,
                logprob_token_ids=marker.label_ids,
                return_tokens_as_token_ids=True,
            )
            top = _top_tokens(answer["choices"][0]["logprobs"])
            # A label that is not among the top tokens is at most as likely as the last of them.
            scores.append([top.get(token, min(top.values())) for token in marker.label_ids])
        return scores


def _top_tokens(logprobs: dict[str, Any]) -> dict[int, float]:
    if "content" in logprobs:  # llama-server
        return {token["id"]: token["logprob"] for token in logprobs["content"][0]["top_logprobs"]}
    top = logprobs["top_logprobs"][0]
    return {int(token.removeprefix("token_id:")): logprob for token, logprob in top.items()}
