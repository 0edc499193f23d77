"""The tier, and the reasons for it."""

from collections.abc import Iterator, Sequence

from ..schema.labels import ALERT_KINDS, Level, RiskKind, Tier
from ..schema.report import Report
from ..schema.settings import ReviewSettings, TriageSettings
from ..schema.triage import Flag, Terms, Triage
from . import dcui
from .affect import DPHI_CAP, incongruent_turns, volatility
from .flags import QUESTIONNAIRE, llm_flags
from .protocols import load_protocols

Reason = tuple[Tier, str]

_ABOUT = {
    RiskKind.SUICIDE: "suicide risk",
    RiskKind.SELF_HARM: "self-harm",
    RiskKind.ABUSE: "abuse or neglect",
    RiskKind.VIOLENCE: "a threat to someone",
    RiskKind.OVERDOSE: "a recent overdose",
    RiskKind.HOPELESSNESS: "hopelessness",
    RiskKind.PSYCHOSIS: "psychosis",
    RiskKind.MEDICAL: "medical danger",
    RiskKind.UNSPECIFIED: "risk",
}
_FOLLOW_UP = {
    True: "the therapist asked about it",
    False: "no assessment followed",
    None: "check whether it was assessed",
}
_WHOLE_REASONS = {
    RiskKind.OTHER_LANGUAGE: "Part of the session is not in English, and could not be screened.",
    RiskKind.CONDUCT: "Something that the therapist said needs your judgement.",
    RiskKind.NO_CLIENT_SPEECH: "There is no client speech, so a disclosure may be missing.",
}


def triage(
    report: Report,
    flags: Sequence[Flag],
    settings: ReviewSettings,
    background_risk: float = 0.0,
    screened: bool = True,
) -> Triage:
    """Urgency from `flags`, and from `report`'s turns, session, history and failure."""
    incongruent = incongruent_turns(report.turns, report.face_scale, settings.rules)
    reasons = list(_flag_reasons(flags, settings))
    terms = index = None
    if report.failure:
        reasons.append((Tier.ELEVATED, "The review did not finish, so read this session yourself."))
    elif not screened:
        reasons.append((Tier.ELEVATED, "Risk was not screened: the session is not in English."))
    else:
        terms = _terms(report, dcui.risk(flags, background_risk), bool(incongruent), settings)
        terms.background_risk = background_risk
        index = round(dcui.dcui(terms), 4)
        if settings.rules == "paper":
            reasons.append(
                (_by_cut_offs(index, settings.triage), f"The urgency index is {index:.2f}.")
            )
        else:
            reasons += _gated_reasons(report, index, terms.risk, bool(incongruent), settings.triage)
    reasons.sort(key=lambda reason: -reason[0].rank)
    protocols = load_protocols(settings.protocols)
    return Triage(
        dcui=index,
        tier=reasons[0][0] if reasons else Tier.ROUTINE,
        flags=list(flags),
        reasons=list(dict.fromkeys(text for _, text in reasons))
        or ["Screening raised no alert or concern. That does not show that the client is safe."],
        terms=terms,
        incongruent_turns=incongruent,
        protocols={f.kind: protocols[f.kind] for f in flags if f.level is not Level.NOTE},
        screened=screened,
    )


def with_flags(report: Report, flags: Sequence[Flag], settings: ReviewSettings) -> Triage:
    """`report`'s triage, worked out again from these flags."""
    before = report.triage
    background = before.terms.background_risk if before.terms else 0.0
    return triage(report, flags, settings, background, before.screened)


def retriage(report: Report, settings: ReviewSettings) -> Triage:
    """Add what the LLM saw. Flags are only added, and the tier can only rise."""
    before = report.triage
    after = with_flags(
        report, [*before.flags, *llm_flags(report.turns, before.flags, settings.triage)], settings
    )
    return (
        after
        if after.tier.rank >= before.tier.rank
        else before.model_copy(update={"flags": after.flags})
    )


def _terms(report: Report, risk: float, incongruent: bool, settings: ReviewSettings) -> Terms:
    info, weights = report.session, settings.triage
    swings = volatility(report.turns)
    assumptions = {
        f"No PHQ score was given, so a PHQ-8 of {dcui.ASSUMED_PHQ8} is assumed.": dcui.phq(info),
        "No experience was given, so three years is assumed.": info.experience_years,
        "The client said too little to measure swings of mood, so they add nothing.": swings,
    }
    return Terms(
        risk=risk,
        severity=dcui.severity(info),
        experience=dcui.experience(
            info.experience_years, report.history.therapist_sessions, settings.rules
        ),
        dphi=DPHI_CAP if incongruent else swings or 0.0,
        volatility=swings,
        weights=(weights.risk_weight, weights.severity_weight, weights.inexperience_weight),
        assumed=[text for text, value in assumptions.items() if value is None],
    )


def _flag_reasons(flags: Sequence[Flag], settings: ReviewSettings) -> Iterator[Reason]:
    flags = sorted(flags, key=Flag.urgency)
    alerts = [flag for flag in flags if flag.level is Level.ALERT]
    told: set[RiskKind] = set()
    for flag in alerts:
        if flag.kind not in told:
            told.add(flag.kind)
            about = _ABOUT.get(flag.kind, "risk")
            yield Tier.IMMEDIATE, f"A disclosure of {about}; {_FOLLOW_UP[flag.assessed]}."
    tier = Tier.ROUTINE if settings.rules == "paper" else Tier.ELEVATED
    for flag in flags:
        if flag.level is Level.CONCERN and flag.kind not in told:
            yield tier, _concern(flag)


def _concern(flag: Flag) -> str:
    if flag.source == QUESTIONNAIRE:
        return "The client endorsed the PHQ-9's item on death or self-harm: needs your judgement."
    if flag.kind in _WHOLE_REASONS:
        return _WHOLE_REASONS[flag.kind]
    opening = "A possible disclosure" if flag.kind in ALERT_KINDS else "A possible sign"
    return f"{opening} of {_ABOUT[flag.kind]} needs your judgement."


def _by_cut_offs(index: float, settings: TriageSettings) -> Tier:
    if index > settings.immediate_above:
        return Tier.IMMEDIATE
    return Tier.ELEVATED if index >= settings.elevated_from else Tier.ROUTINE


def _gated_reasons(
    report: Report, index: float, risk: float, incongruent: bool, settings: TriageSettings
) -> Iterator[Reason]:
    """The cut-offs apply only once something about this session gives cause."""
    score, previous = dcui.phq(report.session), report.history.previous_phq
    if score is not None and score >= settings.phq_elevated:
        yield Tier.ELEVATED, f"The client's PHQ score is {score}, in the severe range."
    rise = 0 if score is None or previous is None else score - previous
    causes = {
        "signs of risk in what was said": risk >= settings.risk_gives_cause,
        "a distressed face under positive words": incongruent,
        f"a PHQ score that has risen by {rise}": rise >= settings.phq_rise_gives_cause,
    }
    tier = _by_cut_offs(index, settings)
    if tier is Tier.IMMEDIATE and risk < settings.risk_for_immediate:
        tier = Tier.ELEVATED
    if found := [cause for cause, holds in causes.items() if holds]:
        yield tier, f"The urgency index is {index:.2f}, with {' and '.join(found)}."
