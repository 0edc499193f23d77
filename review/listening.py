"""Coding turns again with their sound, for the specialists that were trained on both."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..ingest.files import File
from ..ingest.media.audio import RATE, Waveform, read_audio
from ..schema.errors import safe_cause
from ..schema.report import Report
from ..schema.session import Turn
from ..schema.specialist import FUSIONS
from ..serialize.pooling_windows import windows_of
from ..specialists.coding import drop_idle_subtypes
from ..specialists.model import Specialist, present, to_code
from ..specialists.passages import turn_passage

if TYPE_CHECKING:
    from ..specialists.fusion import FusionSpecialist


def turn_sounds(recordings: Sequence[File], turns: Sequence[Turn]) -> dict[int, Waveform]:
    """By turn id, for the turns that have times inside the recording. Tracks are mixed."""
    from ..ingest.media.tracks import speaker_tracks

    tracks = [read_audio(file) for file in speaker_tracks(recordings) or recordings[:1]]
    sound = np.zeros(max(map(len, tracks), default=0), dtype=np.float32)
    for track in tracks:
        sound[: len(track)] += track
    windows = windows_of(turns)
    return {
        turn.id: clip
        for turn, start, end in zip(windows.turns, windows.starts, windows.ends, strict=True)
        if len(clip := sound[max(int(start * RATE), 0) : int(end * RATE)])
    }


class Listener:
    def __init__(self, specialists: Sequence[Specialist]) -> None:
        self.specialists: list[FusionSpecialist] = []
        for one in specialists:
            if one.card.recipe.get("architecture") in FUSIONS:
                from ..specialists import fusion  # torch loads only for those who need it

                self.specialists.append(fusion.FusionSpecialist(one.folder))

    def recode(self, report: Report, recordings: Sequence[File]) -> None:
        """In place. A turn that cannot be heard keeps its codes from the words, and it is said."""
        for specialist in self.specialists:
            if (report.language or "en") not in specialist.card.languages:
                continue
            try:
                outcome = _recode(specialist, report.turns, recordings)
            except Exception as error:  # the codes from the words still stand
                outcome = f"used the words alone: {safe_cause(error)}"
            report.notices.append(f"The {specialist.card.name} specialist {outcome}")


def _recode(specialist: FusionSpecialist, turns: list[Turn], recordings: Sequence[File]) -> str:
    heads = specialist.fusion.heads
    own = [turn for turn in turns if any(head.role in (None, turn.role) for head in heads)]
    sounds = turn_sounds(recordings, turns)
    # Voice features mean that pooling found the sound to line up with the transcript.
    heard = [t for t in own if t.id in sounds and t.features and t.features.voiced is not None]
    if not heard:
        return "used the words alone, since no recording lines up with the transcript."
    passages = [turn_passage(turns, turn.id) for turn in heard]
    tables = specialist.fused_probabilities(passages, [sounds[turn.id] for turn in heard])
    for row, turn in enumerate(heard):
        for head in (head for head in heads if head.role in (None, turn.role)):
            if head.multi_label:
                turn.tags[head.task] = present(head, tables[head.task][row])
            else:
                turn.codes[head.task] = to_code(head, tables[head.task][row])
        drop_idle_subtypes(turn)
    return f"used the sound as well as the words in {len(heard)} of its {len(own)} turns."
