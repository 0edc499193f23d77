"""A trainee's skills over time, and a client's course, as charts."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date

from ..report.charts import Chart, lines
from .sessions import StoredSession

Measure = Callable[[StoredSession], float | None]
_MOST_DATES = 4


def skills(history: Sequence[StoredSession]) -> list[Chart]:
    manuals = sorted({name for one in history for name in one.measures if "fidelity:" in name})
    return _charted(
        _chart(
            "Reflections per question",
            history,
            {"Reflections per question": _measure("reflections_per_question")},
            (0, 2),
        ),
        _chart(
            "Questions and talk, in percent",
            history,
            {
                "Questions that were open": _measure("open_question_share", 100),
                "Therapist's share of the words": _measure("talk_share", 100),
            },
            (0, 100),
        ),
        _chart(
            "Fidelity score",
            history,
            {name.partition(":")[2].upper(): _measure(name) for name in manuals},
            (0, 1),
        ),
        _chart("Alliance, as the supervisor rated it", history, _ALLIANCE, (1, 5)),
    )


def course(history: Sequence[StoredSession]) -> list[Chart]:
    scores: dict[str, Measure] = {
        "PHQ-8": lambda one: one.info.phq8,
        "PHQ-9": lambda one: one.info.phq9,
    }
    return _charted(
        _chart("Symptoms", history, scores, (0, 25)),
        _chart("Urgency index", history, {"Urgency index": _measure("dcui")}, (0, 1)),
        _chart(
            "Change talk against sustain talk, in percent",
            history,
            {"Change talk": _measure("change_talk_share", 100)},
            (0, 100),
        ),
        _chart("Alliance, as the supervisor rated it", history, _ALLIANCE, (1, 5)),
    )


_ALLIANCE: dict[str, Measure] = {"Alliance": lambda one: one.alliance_rating}


def _measure(name: str, scale: float = 1) -> Measure:
    return lambda one: None if (value := one.measures.get(name)) is None else scale * value


def _chart(
    title: str,
    history: Sequence[StoredSession],
    measures: Mapping[str, Measure],
    y_range: tuple[float, float],
) -> Chart | None:
    """A step along x is a session. One that was not measured is a gap, never a zero."""
    series = {
        name: list(enumerate(map(measure, history)))
        for name, measure in measures.items()
        if any(measure(one) is not None for one in history)
    }
    if not series:
        return None
    if len(series) == 1 and not title.startswith(name := next(iter(series))):  # it has no legend
        title = f"{title} ({name})"
    step = -(-len(history) // _MOST_DATES)
    dates = {float(at): _day(history[at].held_on) for at in range(len(history) - 1, -1, -step)}
    return lines(title, series, y_range=y_range, x_names=dates)


def _day(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {day:%b}"


def _charted(*charts: Chart | None) -> list[Chart]:
    return [chart for chart in charts if chart]
