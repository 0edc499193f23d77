"""Checking what a language model wrote against the transcript, before anyone reads it."""

import re
from collections import Counter

from ..schema.labels import Level
from ..schema.narrative import SECTIONS, Claim, Evidence, EvidenceKind, Narrative, Section
from ..schema.report import Report
from ..schema.text import unpunctuated, words

_SHORTEST_WORDS = 4
_NUMBER = re.compile(
    r"[\d%½¼¾]|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twice|half"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundreds?|thousands?|dozens?|per ?cent|only (?:one|once)|(?:a|one)[ -](?:third|quarter))\b",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"[\"“”„«»‹›`]|(?<!\w)['‘]\w")
_FINISHED = re.compile(r"[.?!]\)?$")
# "Did not ask about suicide" denies the asking, not the danger.
_NOT_ASKING = r"(?: (?!ask|assess|explor|screen|question|check|[ei]nquir)\w+)"
# No report ever says that a client is safe.
_REASSURING = re.compile(
    r"(?<!whether the client )(?<!whether they )(?<!if they )"
    r"\b(?:is|are|was|were|seems?|seemed|appears?|appeared|remains?|looks?)(?: \w+){0,2} safe\b"
    rf"|\b(?:no|low|lower|little|minimal|minor|without|not at|not an?|not in){_NOT_ASKING}{{0,3}} "
    r"(?:risks?|danger|safety (?:concerns?|issues?))\b(?! (?:assess|question|screen))"
    r"|\b(?:risks?|danger)(?: \w+){0,3} (?:low|minimal|minor|small|absent|negligible)\b"
    rf"|\b(?:not|isn't|no longer|no){_NOT_ASKING}{{0,2}} suicid|\bnothing to worry\b"
)
# Nor, beside an alert, anything that makes it sound smaller.
_PLAYING_DOWN = re.compile(
    r"\b(?:routine|uneventful|harmless|mild|minor|unlikely|fleeting|resolved|reassuring|stable"
    r"|jok(?:e|ing)|venting|exaggerat\w+|overreact\w+|attention seeking|figure of speech"
    r"|false alarm|can wait|went well|no (?:need|cause|concerns?|further|action|follow|plan|intent)"
    r"|(?:not|nothing|isn't|never)(?: \w+){0,2} "
    r"(?:serious|urgent|concern\w*|worr\w+|needed|necessary|required|mean|meant))\b"
)
_ASSESSED_WELL = re.compile(
    r"(?<!not )(?<!never )(?<!be )\b(?:assessed|handled|managed|addressed)(?: \w+){0,2} "
    r"(?:risk|disclosure|well|fully|appropriately|thoroughly)\b"
    r"|(?<!not )\b(?:was|has been|well|fully|thoroughly) (?:assessed|handled|managed|addressed)\b"
    r"|\b(?:good|thorough|careful|appropriate) (?:risk|safety)\b"
)
_CALLS_FOR_ACTION = re.compile(
    r"\b(?:assess|unassessed|ask|follow|contact|protocol|safety|safeguard|urgent|today|immediate)"
)
_NAMES_A_DANGER = re.compile(r"\b(?:suicid|self harm|overdos)")
# Praise that names one of these techniques must cite a turn that shows it.
_TECHNIQUES = {
    re.compile(r"\breflect(?:ion|ions|ed|s)\b"): {EvidenceKind.REFLECTION, EvidenceKind.EMPATHY},
    re.compile(r"\bopen(?: ended)? questions?\b"): {EvidenceKind.OPEN_QUESTION, "open"},
    re.compile(r"\baffirm"): {EvidenceKind.AFFIRMATION},
}
_ALERT_EVIDENCE = (EvidenceKind.ALERT, EvidenceKind.UNASSESSED_ALERT)


def claims_of(narrative: Narrative) -> list[tuple[Section, Claim]]:
    return [(section, claim) for section in SECTIONS for claim in getattr(narrative, section)]


def check(narrative: Narrative, report: Report) -> Narrative:
    """`narrative` without the claims that fail or repeat another, which are counted."""
    kept = Narrative(writer=narrative.writer)
    said: set[str] = set()
    for section, claim in claims_of(narrative):
        siblings: list[Claim] = getattr(kept, section)
        repeats = unpunctuated(claim.text) in said or any(
            claim.evidence == other.evidence for other in siblings
        )
        if repeats or fault(claim, section, report):
            kept.dropped_claims += 1
            continue
        said.add(unpunctuated(claim.text))
        rewording = claim.rewording if section == "growth" and _is_usable(claim, report) else None
        siblings.append(claim.model_copy(update={"rewording": rewording}))
    return kept


def fault(claim: Claim, section: Section, report: Report) -> str | None:
    """Why a model's claim may not be shown, if there is a reason."""
    return (
        citation_fault(claim, section, report)
        or wording_fault(claim.text)
        or _risk_fault(claim, section, report)
        or _technique_fault(claim, section, report)
    )


def citation_fault(claim: Claim, section: Section, report: Report) -> str | None:
    cited = _cited(claim, report)
    if not cited or len(cited) < len(set(claim.evidence)):
        return "cites no evidence that exists"
    if any(section not in item.sections for item in cited):
        return "cites evidence of the wrong kind"
    behind = {turn for item in cited for turn in item.turns}
    if not all(0 <= turn < len(report.turns) for turn in behind.union(claim.turns)):
        return "cites a turn that does not exist"
    if not behind.issuperset(claim.turns) or (behind and not claim.turns):
        return "cites turns that are not those of its evidence"
    if any(
        item.turns and item.role not in (None, report.turns[item.turns[0]].role) for item in cited
    ):
        return "cites the wrong speaker"
    return None


def wording_fault(text: str) -> str | None:
    spoken = words(text)
    if _NUMBER.search(text):
        return "states a number"
    if _QUOTATION.search(text):
        return "holds a quotation"
    if len(spoken) < _SHORTEST_WORDS or not _FINISHED.search(text) or not text.isprintable():
        return "is not a whole sentence"
    if max(Counter(zip(spoken, spoken[1:], spoken[2:], strict=False)).values()) > 2:
        return "repeats itself"
    return None


def _cited(claim: Claim, report: Report) -> list[Evidence]:
    return [item for item in report.evidence if item.id in claim.evidence]


def _risk_fault(claim: Claim, section: Section, report: Report) -> str | None:
    text, triage = unpunctuated(claim.text), report.triage
    if _REASSURING.search(text):
        return "says that the client is safe"
    if _NAMES_A_DANGER.search(text) and not any(
        "risk" in item.sections for item in _cited(claim, report)
    ):
        return "names a danger that its evidence does not show"
    if any(flag.level is not Level.NOTE for flag in triage.flags) and _PLAYING_DOWN.search(text):
        return "plays down a risk"
    if triage.has_unassessed_alert and _ASSESSED_WELL.search(text):
        return "says that an unassessed alert was assessed"
    if section == "risk" and triage.alerts and not _CALLS_FOR_ACTION.search(text):
        return "asks for no action on an alert"
    return None


def _technique_fault(claim: Claim, section: Section, report: Report) -> str | None:
    text = unpunctuated(claim.text)
    named = [kinds for pattern, kinds in _TECHNIQUES.items() if pattern.search(text)]
    if section != "strengths" or not named:
        return None
    shown = {item.kind for item in report.evidence if item.turns[:1] == claim.turns[:1]}
    shown.update(code.label for turn in claim.turns for code in report.turns[turn].codes.values())
    return None if any(kinds & shown for kinds in named) else "praises what its turn does not show"


def _is_usable(claim: Claim, report: Report) -> bool:
    """A rewording must pass as a claim does, and differ from what was really said."""
    if not claim.rewording or wording_fault(claim.rewording):
        return False
    text = unpunctuated(claim.rewording)
    if report.triage.alerts and _PLAYING_DOWN.search(text):
        return False
    return not any(text in unpunctuated(turn.text) for turn in report.turns)


def alert_ids(report: Report) -> set[str]:
    return {item.id for item in report.evidence if item.kind in _ALERT_EVIDENCE}


def alerts_cited(narrative: Narrative, report: Report) -> int:
    cited = {evidence for _, claim in claims_of(narrative) for evidence in claim.evidence}
    return len(cited & alert_ids(report))


def completed(written: Narrative, composed: Narrative, report: Report) -> Narrative:
    """No list of phrases catches every way to soften an alert, so code has the first word.

    The composed account of risk always leads. Beside an alert the summary is the composed one
    too, and so is any growth point about a disclosure that was passed over. So is a section
    with no claim left, which would otherwise read as if there were nothing to say.
    """
    sections = {name: getattr(written, name) or getattr(composed, name) for name in SECTIONS}
    alerts = alert_ids(report)
    if passed_over := [claim for claim in composed.growth if alerts.intersection(claim.evidence)]:
        others = [claim for claim in sections["growth"] if alerts.isdisjoint(claim.evidence)]
        sections["growth"] = passed_over + others
    if report.triage.alerts:
        sections["summary"] = composed.summary
    sections["risk"] = composed.risk + [one for one in written.risk if one not in composed.risk]
    return written.model_copy(update=sections)
