"""transformers, with xgrammar holding answers to their schema. It runs anywhere, more slowly."""

from collections import deque
from concurrent.futures import Future
from typing import Any

import torch
import xgrammar
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils.logging import disable_progress_bar
from xgrammar.contrib.hf import LogitsProcessor

from ..schema.errors import WriterError
from ..schema.hub import import_bitsandbytes
from ..schema.prompts import SEPARATORS, Completion, Prompt, Scores, Window
from .engine import SEED, Engine, failed
from .loading import gpu_dtype, nf4, wants_nf4
from .models import ModelChoice


class TransformersEngine(Engine):
    capacity = 8

    def __init__(self, choice: ModelChoice) -> None:
        super().__init__(choice)
        disable_progress_bar()
        self._tokenizer: Any = AutoTokenizer.from_pretrained(choice.weights, mistral_format=False)
        self._model = _load(choice)
        vocabulary = xgrammar.TokenizerInfo.from_huggingface(
            self._tokenizer,
            vocab_size=self._model.config.vocab_size,
            stop_token_ids=[self._tokenizer.eos_token_id],
        )
        # Each session has its own schema, so an unbounded cache would grow with the batch.
        self._grammars = xgrammar.GrammarCompiler(vocabulary, cache_limit_bytes=64 << 20)
        self._windows: deque[tuple[Window, Future[Scores]]] = deque()
        self._prompts: list[tuple[Prompt, Future[Completion]]] = []

    def score(self, window: Window) -> Future[Scores]:
        if self.fault:
            return failed(self.fault)
        self._windows.append((window, Future()))
        return self._windows[-1][1]

    def write(self, prompt: Prompt) -> Future[Completion]:
        if self.fault:
            return failed(self.fault)
        self._prompts.append((prompt, Future()))
        return self._prompts[-1][1]

    @torch.inference_mode()
    def advance(self) -> None:
        """Windows go first, so that the sessions' reports can then be decoded together."""
        try:
            if self._windows:
                self._score_next()
            else:
                self._write_next()
        except RuntimeError as error:  # Out of memory, mostly.
            self.fault = WriterError(f"The model stopped with {type(error).__name__}.")
            for _, future in [*self._windows, *self._prompts]:
                future.set_exception(self.fault)

    def close(self) -> None:
        del self._model

    def _score_next(self) -> None:
        window, future = self._windows[0]
        ids, positions = (
            torch.tensor(values, device=self._model.device)
            for values in ([window.ids], [marker.position for marker in window.markers])
        )
        logits = self._model(input_ids=ids, logits_to_keep=positions, use_cache=False).logits[0]
        self.usage.prompt_tokens += len(window.ids)
        rows = zip(logits, window.markers, strict=True)
        future.set_result([row[list(marker.label_ids)].tolist() for row, marker in rows])
        self._windows.popleft()

    def _write_next(self) -> None:
        first = self._prompts[0][0]
        alike = [
            (prompt, future)
            for prompt, future in self._prompts
            if (prompt.temperature, prompt.max_tokens) == (first.temperature, first.max_tokens)
        ][: self.capacity]
        for (_, future), ids in zip(alike, self._generate([p for p, _ in alike]), strict=True):
            stop = self._tokenizer.eos_token_id
            answer = ids[: ids.index(stop)] if stop in ids else ids
            self.usage.generated_tokens += len(answer)
            future.set_result(Completion(self._tokenizer.decode(answer), stop not in ids))
        self._prompts = [(prompt, future) for prompt, future in self._prompts if not future.done()]

    def _generate(self, prompts: list[Prompt]) -> list[list[int]]:
        rows = [list(prompt.ids) for prompt in prompts]
        self.usage.prompt_tokens += sum(map(len, rows))
        width, stop = max(map(len, rows)), self._tokenizer.eos_token_id
        ids = [[stop] * (width - len(row)) + row for row in rows]
        mask = [[0] * (width - len(row)) + [1] * len(row) for row in rows]
        grammars = [
            self._grammars.compile_json_schema(
                p.schema, any_whitespace=False, separators=SEPARATORS
            )
            for p in prompts
        ]
        temperature = prompts[0].temperature
        torch.manual_seed(SEED)
        output = self._model.generate(
            input_ids=torch.tensor(ids, device=self._model.device),
            attention_mask=torch.tensor(mask, device=self._model.device),
            logits_processor=[LogitsProcessor(grammars)],
            max_new_tokens=prompts[0].max_tokens,
            eos_token_id=stop,
            pad_token_id=stop,
            do_sample=temperature > 0,
            **({"temperature": temperature} if temperature else {}),
        )
        return output[:, width:].tolist()


def _load(choice: ModelChoice) -> Any:
    import_bitsandbytes()
    gpu = gpu_dtype()
    dtype = getattr(torch, gpu or "float32")
    model: Any = AutoModelForCausalLM.from_pretrained(
        choice.weights,
        dtype=dtype,
        device_map="cuda" if gpu else "cpu",
        **({"quantization_config": nf4(dtype)} if wants_nf4(choice) else {}),
    )
    if getattr(model, "is_loaded_in_4bit", False) and not gpu:
        # The same numbers, without unpacking every weight for every token.
        model = model.dequantize(dtype)
    if choice.adapter:
        from peft import PeftModel

        model = PeftModel.from_pretrained(model, choice.adapter.folder)
        if not gpu:  # Merging is exact only in fp32.
            model = model.merge_and_unload()
    return model.eval()
