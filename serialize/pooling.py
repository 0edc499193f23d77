"""Voice and face frames, averaged over each turn of the speaker that they belong to."""

from ..schema.session import Features, Session
from ..schema.streams import Streams


def pool(session: Session, streams: Streams) -> Session:
    """Sets `features` and `face_scale`. A stream that does not line up becomes a notice."""
    notices = [*session.notices, *streams.notices]
    if not streams.streams:
        return session.model_copy(update={"notices": notices})

    from .pooling_checks import misfit, shortfall
    from .pooling_windows import pool_stream, windows_of

    windows = windows_of(session.turns)
    measured: dict[int, dict[str, float]] = {}
    taken: set[tuple[str, str]] = set()
    scale = None
    for stream in streams.streams:
        offered = {(speaker, name) for speaker in stream.speakers for name in stream.values}
        if offered <= taken:
            continue
        fault = misfit(stream, windows)
        if scale and stream.scale not in (scale, None):
            fault = "its action units are on another scale than the session's other file"
        if fault:
            notices.append(f"{stream.name} was left out: {fault}.")
            continue
        if gap := shortfall(stream, windows):
            notices.append(f"{stream.name} {gap}.")
        for turn_id, features in pool_stream(stream, windows).items():
            measured[turn_id] = features | measured.get(turn_id, {})
        taken |= offered
        scale = scale or stream.scale
    turns = [
        turn.model_copy(update={"features": Features.model_validate(measured[turn.id])})
        if measured.get(turn.id)
        else turn
        for turn in session.turns
    ]
    return session.model_copy(update={"turns": turns, "face_scale": scale, "notices": notices})
