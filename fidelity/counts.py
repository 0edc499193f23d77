"""Counts of the therapist's behaviours, by sentence and without back-channels."""

from collections import Counter
from collections.abc import Sequence

from ..schema.fidelity import Counts
from ..schema.labels import Behaviour, Role, Skill
from ..schema.moments import SURE, codes_of, spoken, strength
from ..schema.session import Turn
from ..schema.text import words

ADHERENT = (Skill.AFFIRMATION, Skill.COLLABORATION, Skill.AUTONOMY)
NON_ADHERENT = (Skill.ADVICE, Skill.CONFRONTATION)
FEWEST_WORDS = 200


def count_behaviours(turns: Sequence[Turn]) -> Counts | None:
    """None if no sentence of a therapist's was coded."""
    said = [(turn, one) for turn, one in spoken(turns, Role.THERAPIST) if one.codes]
    if not said:
        return None
    labels = Counter(label for turn, one in said for label in codes_of(turn, one))
    questions = labels["open"] + labels["closed"]
    return Counts(
        reflections=labels[Behaviour.REFLECTION],
        complex_reflections=labels["complex"],
        open_questions=labels["open"],
        closed_questions=labels["closed"],
        inputs=labels[Behaviour.INPUT],
        adherent=sum(strength(turn, one, ADHERENT) >= SURE for turn, one in said),
        non_adherent=sum(strength(turn, one, NON_ADHERENT) >= SURE for turn, one in said),
        reflections_per_question=ratio(labels[Behaviour.REFLECTION], questions),
        open_question_share=ratio(labels["open"], questions),
        talk_share=talk_share(turns),
    )


def talk_share(turns: Sequence[Turn]) -> float | None:
    therapist = word_count(turns, Role.THERAPIST)
    return ratio(therapist, therapist + word_count(turns, Role.CLIENT))


def is_too_short(turns: Sequence[Turn]) -> bool:
    return word_count(turns) < FEWEST_WORDS


def word_count(turns: Sequence[Turn], role: Role | None = None) -> int:
    return sum(len(words(turn.text)) for turn in turns if role in (None, turn.role))


def ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 3) if whole else None
