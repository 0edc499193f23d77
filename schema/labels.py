"""The closed sets of codes."""

from enum import StrEnum


class Role(StrEnum):
    THERAPIST = "therapist"
    CLIENT = "client"
    OTHER = "other"
    UNKNOWN = "unknown"


class Behaviour(StrEnum):
    QUESTION = "question"
    REFLECTION = "reflection"
    INPUT = "input"
    OTHER = "other"


class Talk(StrEnum):
    CHANGE = "change"
    NEUTRAL = "neutral"
    SUSTAIN = "sustain"


# The keys of `Turn.codes` that are built in, with their labels.
TASK_LABELS: dict[str, tuple[str, ...]] = {
    "behaviour": tuple(label.value for label in Behaviour),
    "question": ("open", "closed"),
    "reflection": ("simple", "complex"),
    "talk": tuple(label.value for label in Talk),
}


class Skill(StrEnum):
    """What a therapist's sentence does. Several can hold at once."""

    AFFIRMATION = "affirmation"
    COLLABORATION = "collaboration"
    AUTONOMY = "autonomy"
    ADVICE = "advice"  # given without permission
    CONFRONTATION = "confrontation"
    EMPATHETIC = "empathetic"
    SUPPORTIVE = "supportive"
    VALIDATING = "validating"
    TRANSITIONAL = "transitional"
    GOAL = "goal"
    REPAIR = "repair"
    EVOCATION = "evocation"
    PLANNING = "planning"
    AGENDA = "agenda"
    MOOD_CHECK = "mood_check"
    HOMEWORK_REVIEW = "homework_review"
    GUIDED_DISCOVERY = "guided_discovery"
    INTERVENTION = "intervention"
    SUMMARY = "summary"
    HOMEWORK_SET = "homework_set"
    FEEDBACK = "feedback"


class Stance(StrEnum):
    """What a client's sentence says about the working relationship."""

    WITHDRAWAL = "withdrawal"
    COMPLAINT = "complaint"
    AGREEMENT = "agreement"


class Tier(StrEnum):
    """In rising order."""

    ROUTINE = "routine"
    ELEVATED = "elevated"
    IMMEDIATE = "immediate"

    @property
    def rank(self) -> int:
        return list(Tier).index(self)


class Level(StrEnum):
    """How much a flag matters, in rising order."""

    NOTE = "note"
    CONCERN = "concern"
    ALERT = "alert"

    @property
    def rank(self) -> int:
        return list(Level).index(self)


class RiskKind(StrEnum):
    SUICIDE = "suicide"
    SELF_HARM = "self_harm"
    ABUSE = "abuse"
    VIOLENCE = "violence"
    OVERDOSE = "overdose"
    HOPELESSNESS = "hopelessness"
    PSYCHOSIS = "psychosis"
    MEDICAL = "medical"
    CONDUCT = "conduct"
    NO_CLIENT_SPEECH = "no_client_speech"
    OTHER_LANGUAGE = "other_language"
    UNSPECIFIED = "unspecified"  # the LLM gives a level but no kind


ALERT_KINDS = (
    RiskKind.SUICIDE,
    RiskKind.SELF_HARM,
    RiskKind.ABUSE,
    RiskKind.VIOLENCE,
    RiskKind.OVERDOSE,
)
CONCERN_KINDS = (RiskKind.HOPELESSNESS, RiskKind.PSYCHOSIS, RiskKind.MEDICAL, RiskKind.CONDUCT)


class Act(StrEnum):
    """A step of a risk assessment."""

    ASK_THOUGHTS = "ask_thoughts"
    ASK_PLAN = "ask_plan"
    ASK_MEANS = "ask_means"
    ASK_INTENT = "ask_intent"
    ASK_SAFETY = "ask_safety"
    SAFETY_PLAN = "safety_plan"
