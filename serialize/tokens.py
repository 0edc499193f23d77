"""From text to a model's tokens, so that what is said in a session stays data."""

import json
import unicodedata
from typing import Any

from ..schema.errors import WriterError
from ..schema.hub import locate

# Chat templates build their control tokens from brackets and bars; we build markers and cues.
_RESERVED = str.maketrans("<>[]{}|^~", "‹›()()/  ")
_SLOT = "\ue000"
# SentencePiece puts a space before a text's first word. No tokenizer joins a digit to a word.
_ANCHOR = "0"


def as_data(text: str) -> str:
    """`text` on one line, without any character that gives a prompt its structure."""
    line = " ".join(unicodedata.normalize("NFKC", text).translate(_RESERVED).split())
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def chat(instruction: str, content: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": instruction}, {"role": "user", "content": content}]


class PromptTokenizer:
    """Wraps a transformers tokenizer. Only the chat template can produce a control token."""

    def __init__(self, tokenizer: Any) -> None:
        from tokenizers import Tokenizer

        if not tokenizer.chat_template:
            raise WriterError(
                f"{tokenizer.name_or_path} has no chat template. Choose an instruction-tuned model."
            )
        self.tokenizer = tokenizer
        self.stop_id: int = tokenizer.eos_token_id
        without_controls = {"added_tokens": [], "truncation": None, "padding": None}
        spec = json.loads(tokenizer.backend_tokenizer.to_str()) | without_controls
        self._plain = Tokenizer.from_str(json.dumps(spec))
        self._anchor_length = len(self._plain.encode(_ANCHOR, add_special_tokens=False))
        self._frames: dict[str, tuple[list[int], list[int]]] = {}

    @classmethod
    def load(cls, model: str) -> PromptTokenizer:
        from transformers import AutoTokenizer

        # With vLLM installed, some of Mistral's models would get another kind of tokenizer.
        return cls(AutoTokenizer.from_pretrained(locate(model), mistral_format=False))

    def encode(self, text: str) -> list[int]:
        """The tokens of `text` as it would stand in the middle of a prompt."""
        ids = self._plain.encode(_ANCHOR + text, add_special_tokens=False).ids
        return ids[self._anchor_length :]

    def decode(self, ids: list[int]) -> str:
        return self.tokenizer.decode(ids, clean_up_tokenization_spaces=False)

    def frame(self, instruction: str) -> tuple[list[int], list[int]]:
        """The chat template's tokens before the user's words, and from there to the answer.

        Training appends the answer to these, so a template that drops the system message from a
        finished conversation, as Mistral's does, cannot make training differ from serving.
        """
        if instruction not in self._frames:
            text = self.tokenizer.apply_chat_template(
                chat(instruction, _SLOT), tokenize=False, add_generation_prompt=True
            )
            head, tail = (
                self.tokenizer.encode(part, add_special_tokens=False) for part in text.split(_SLOT)
            )
            self._frames[instruction] = head, tail
        return self._frames[instruction]

    def prompt(self, instruction: str, content: str) -> list[int]:
        head, tail = self.frame(instruction)
        return [*head, *self.encode(content), *tail]
