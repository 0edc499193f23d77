"""The task "report": a digest of evidence in, a narrative out, as JSON held to a bounded schema."""

import json
from typing import Any

from pydantic import Field, TypeAdapter

from ..schema.base import Record
from ..schema.narrative import SECTIONS, Claim, Narrative, Section
from ..schema.prompts import SEPARATORS, Prompt
from ..schema.report import Report
from .digest import Digest, digest
from .tokens import PromptTokenizer, chat

INSTRUCTION = (
    "Write a clinical supervisor's feedback on a therapy session as JSON: summary, strengths, "
    'growth, alliance, risk, questions. A claim is one sentence "on" one line of evidence, without '
    'numbers or quotations. For growth, add words to "try". Never play down risk.'
)
CLAIM_CHARACTERS = 240
REWORDING_CHARACTERS = 180
ANSWER_TOKENS = 900
"""Room for the longest answer that the schema allows. A usual one takes a third of it."""
# The fewest and the most claims in each section that has evidence to cite.
CLAIMS: dict[Section, tuple[int, int]] = {
    "summary": (1, 1),
    "strengths": (1, 2),
    "growth": (1, 2),
    "alliance": (0, 1),
    "risk": (0, 1),
    "questions": (1, 1),
}


class _Answered(Record):
    on: str
    text: str
    rewording: str | None = Field(default=None, alias="try")


_ANSWER = TypeAdapter(dict[Section, list[_Answered]])


def prompt_ids(tokenizer: PromptTokenizer, shown: Digest) -> list[int]:
    return tokenizer.prompt(INSTRUCTION, shown.text)


def prompt(tokenizer: PromptTokenizer | None, shown: Digest) -> Prompt:
    ids = prompt_ids(tokenizer, shown) if tokenizer else []
    return Prompt(chat(INSTRUCTION, shown.text), ids, answer_schema(shown), ANSWER_TOKENS)


def answer_schema(shown: Digest) -> dict[str, Any]:
    """Each section can cite only the evidence that supports it, and is absent without any."""
    sections = {
        section: {
            "type": "array",
            "items": _claim_schema(section, labels),
            "minItems": CLAIMS[section][0],
            "maxItems": min(CLAIMS[section][1], len(labels)),
        }
        for section in SECTIONS
        if (labels := shown.citable(section))
    }
    return _object(sections)


def _claim_schema(section: Section, labels: list[str]) -> dict[str, Any]:
    fields = {
        "on": {"type": "string", "enum": labels},
        "text": {"type": "string", "maxLength": CLAIM_CHARACTERS},
    }
    if section == "growth":
        fields["try"] = {"type": "string", "maxLength": REWORDING_CHARACTERS}
    return _object(fields)


def _object(properties: dict[Any, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def parse(text: str, shown: Digest) -> Narrative:
    """The claims as they were written, still unchecked. ValueError if `text` is no answer."""
    narrative = Narrative()
    for section, answered in _ANSWER.validate_json(text).items():
        setattr(narrative, section, [_claim(item, shown) for item in answered])
    return narrative


def _claim(item: _Answered, shown: Digest) -> Claim:
    cited = shown.evidence.get(item.on)
    return Claim(
        text=item.text.strip(),
        turns=cited.turns if cited else [],
        evidence=[cited.id] if cited else [],
        rewording=(item.rewording or "").strip() or None,
    )


def answer(narrative: Narrative, shown: Digest) -> str:
    """The inverse of `parse`. Claims that the schema would not admit are left out, never cut."""
    sections = {}
    for section in SECTIONS:
        if labels := {shown.evidence[label].id: label for label in shown.citable(section)}:
            claims = (_answered(claim, section, labels) for claim in getattr(narrative, section))
            sections[section] = list(filter(None, claims))[: min(CLAIMS[section][1], len(labels))]
    return json.dumps(sections, ensure_ascii=False, separators=SEPARATORS)


def _answered(claim: Claim, section: Section, labels: dict[str, str]) -> dict[str, str] | None:
    label = next((labels[cited] for cited in claim.evidence if cited in labels), None)
    rewording = claim.rewording or ""
    if not label or len(claim.text) > CLAIM_CHARACTERS or len(rewording) > REWORDING_CHARACTERS:
        return None
    return {"on": label, "text": claim.text} | ({"try": rewording} if section == "growth" else {})


def lesson(report: Report, narrative: Narrative) -> tuple[Digest, str]:
    """A training pair: a digest that shows what `narrative` cites, and the answer to it."""
    everything = digest(report, keep={item.id for item in report.evidence})
    fitting = parse(answer(narrative, everything), everything)
    cited = {claim.evidence[0] for section in SECTIONS for claim in getattr(fitting, section)}
    shown = digest(report, keep=cited)
    return shown, answer(fitting, shown)


def answer_ids(tokenizer: PromptTokenizer, text: str) -> list[int]:
    """What follows `prompt_ids` in training, the stop token included."""
    return [*tokenizer.encode(text), tokenizer.stop_id]
