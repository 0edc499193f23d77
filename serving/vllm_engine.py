"""vLLM in this process, stepped by hand so that new sessions join a batch that is running."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from ..schema.errors import WriterError, require
from ..schema.hub import import_bitsandbytes
from ..schema.prompts import Completion, Prompt, Scores, Window
from .engine import SEED, Engine, failed
from .models import ModelChoice
from .one_pass import marker_scores, scoring_request
from .vllm_settings import engine_arguments, keep_private


class VllmEngine(Engine):
    capacity = 96

    def __init__(self, choice: ModelChoice, **overrides: Any) -> None:
        super().__init__(choice)
        keep_private()
        os.environ.setdefault("VLLM_LOGGING_LEVEL", "WARNING")
        # A separate engine process would keep the GPU if this one were killed.
        os.environ.setdefault("VLLM_ENABLE_V1_MULTIPROCESSING", "0")
        self._vllm = require("vllm", "vllm")
        import_bitsandbytes()
        arguments = engine_arguments(choice) | {"use_tqdm_on_load": False} | overrides
        self._engine = self._vllm.LLM(choice.weights, **arguments).llm_engine
        self._lora = None
        if adapter := choice.adapter:
            lora_request = require("vllm.lora.request", "vllm").LoRARequest
            self._lora = lora_request(adapter.name, 1, str(adapter.folder))
            self._engine.add_lora(self._lora)
        self._numbers = itertools.count()
        self._pending: dict[str, tuple[Future[Any], Callable[[Any], Any]]] = {}

    def score(self, window: Window) -> Future[Scores]:
        ids, parameters = scoring_request(window)
        return self.submit(
            ids, parameters, lambda output: marker_scores(window, output.prompt_token_id_logprobs)
        )

    def write(self, prompt: Prompt) -> Future[Completion]:
        grammar = self._vllm.sampling_params.StructuredOutputsParams(json=prompt.schema)
        parameters = {
            "max_tokens": prompt.max_tokens,
            "temperature": prompt.temperature,
            "seed": SEED,
            "structured_outputs": grammar,
        }
        return self.submit(list(prompt.ids), parameters, _completion)

    def submit(
        self, ids: list[int], parameters: dict[str, Any], read: Callable[[Any], Any]
    ) -> Future[Any]:
        """`read` turns vLLM's output into the future's result."""
        if self.fault:
            return failed(self.fault)
        name = str(next(self._numbers))
        only_at_the_end = self._vllm.sampling_params.RequestOutputKind.FINAL_ONLY
        sampling = self._vllm.SamplingParams(**parameters, output_kind=only_at_the_end)
        prompt = {"type": "token", "prompt_token_ids": ids}
        try:
            self._engine.add_request(name, prompt, sampling, lora_request=self._lora)
        except ValueError, self._vllm.exceptions.VLLMValidationError:
            return failed(WriterError(f"vLLM refused a prompt of {len(ids)} tokens."))
        self._pending[name] = Future(), read
        return self._pending[name][0]

    def advance(self) -> None:
        try:
            outputs = self._engine.step()
        except Exception as error:  # Its message can hold a prompt.
            self.fault = WriterError(f"vLLM stopped with {type(error).__name__}.")
            while self._pending:
                self._pending.popitem()[1][0].set_exception(self.fault)
            return
        for output in outputs:
            future, read = self._pending.pop(output.request_id)
            cached = output.num_cached_tokens or 0
            self.usage.prompt_tokens += len(output.prompt_token_ids) - cached
            self.usage.generated_tokens += len(output.outputs[0].token_ids)
            future.set_result(read(output))

    def close(self) -> None:
        self._engine.engine_core.shutdown()


def _completion(output: Any) -> Completion:
    return Completion(output.outputs[0].text, output.outputs[0].finish_reason != "stop")
