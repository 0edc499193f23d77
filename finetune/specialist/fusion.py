"""Training a specialist on words and sound: a text specialist first, then the network on top."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rich.progress import track
from safetensors.torch import save
from torch import Tensor

from ...ingest.corpora import read_coded
from ...ingest.grouping import session_key
from ...ingest.kinds import RECORDING_SUFFIXES
from ...review.listening import turn_sounds
from ...schema.errors import InputError, SettingsError
from ...schema.files import write_private
from ...schema.session import CodedSession
from ...schema.specialist import SpecialistCard
from ...specialists.fusion import AUDIO_ENCODER, FUSION_CARD, FUSION_WEIGHTS, FusionSpecialist
from ...specialists.fusion_networks import AudioEncoder
from .card import write_card
from .fusion_fit import Part, fit_fusion, score_fusion
from .recipe import FusionRecipe, Recipe, TrainingSet
from .run import train_specialist

WORDS_ALONE, WORDS_AND_SOUND = "Held-out fold, words alone", "Held-out fold, words and sound"
Split = tuple[list[int], list[int], list[int]]
"""The places, among the examples, of those for training, validation and the test."""


def finetune_fusion(
    data: TrainingSet, table: Path, recipe: FusionRecipe, out: Path, hold_out: int | None = None
) -> SpecialistCard:
    """`data` is from `table`, beside which lies a recording named after each session."""
    split, sessions = split_folds(data, hold_out), read_coded(table)
    recordings = find_recordings(table, sessions)
    try:
        encoder = AudioEncoder(recipe.audio_encoder, recipe.audio_layers)
    except OSError:
        raise SettingsError(
            f"{recipe.audio_encoder} could not be loaded. Check --audio-encoder and the network."
        ) from None
    sounds = audio_states(data, sessions, recordings, encoder)
    text = train_text(data, split, recipe, out)
    encoder.model.save_pretrained(out / AUDIO_ENCODER)
    return train_fusion(data, split, sounds, recipe, text)


def split_folds(data: TrainingSet, test_fold: int | None) -> Split:
    """By default the first fold is the test. The next one validates, and the others train."""
    labelled = {at: example.fold for at, example in enumerate(data.examples) if example.labels}
    folds = sorted({fold for fold in labelled.values() if fold is not None})
    if len(folds) < 3:
        raise InputError("Training with sound needs coded sessions of three clients. Add more.")
    test = folds[0] if test_fold is None else test_fold
    if test not in folds:
        raise SettingsError(f"No session is in fold {test}. Choose another --hold-out.")
    validation = folds[(folds.index(test) + 1) % len(folds)]
    return (
        [at for at, fold in labelled.items() if fold not in (test, validation)],
        [at for at, fold in labelled.items() if fold == validation],
        [at for at, fold in labelled.items() if fold == test],
    )


def find_recordings(table: Path, sessions: Sequence[CodedSession]) -> list[Path]:
    files = (f for f in sorted(table.parent.iterdir()) if f.suffix.lower() in RECORDING_SUFFIXES)
    named = {session_key(file.stem): file for file in files}
    ids = [coded.session.id for coded in sessions]
    if missing := [one for one in ids if session_key(one) not in named]:
        raise InputError(
            f"{table.name}: no recording for {len(missing)} sessions ({', '.join(missing[:10])}). "
            f"Put each beside the table, named as in {missing[0]}.wav."
        )
    return [named[session_key(one)] for one in ids]


def audio_states(
    data: TrainingSet,
    sessions: Sequence[CodedSession],
    recordings: Sequence[Path],
    encoder: AudioEncoder,
) -> dict[int, Tensor]:
    """For each labelled example, by its place. There is an example for every turn, in order."""
    examples = enumerate(data.examples)
    states = {}
    for coded, file in track(list(zip(sessions, recordings, strict=True)), "Listening"):
        sounds = turn_sounds([file], coded.session.turns)
        for turn, (at, example) in zip(coded.session.turns, examples, strict=False):
            if example.labels and turn.id not in sounds:
                raise InputError(
                    f"{coded.session.info.source}:{turn.line}: this coded turn has no start and "
                    f"end inside {file.name}. Give its times in seconds, or clear its labels."
                )
            if example.labels:
                states[at] = encoder.states(sounds[turn.id])
    return states


def train_text(
    data: TrainingSet, split: Split, recipe: FusionRecipe, out: Path
) -> FusionSpecialist:
    train, validation, test = ([data.examples[at] for at in places] for places in split)
    fields = recipe.model_dump(include=set(Recipe.model_fields)) | {"architecture": "peak"}
    parts = replace(data, examples=train, validation=validation, tests={WORDS_ALONE: test})
    train_specialist(parts, Recipe.model_validate(fields), out)
    return FusionSpecialist(out)


def hear_parts(
    data: TrainingSet, split: Split, sounds: Mapping[int, Tensor], text: FusionSpecialist
) -> Iterator[Part]:
    for places in split:
        examples = [data.examples[at] for at in places]
        passages = [example.passage for example in examples]
        yield Part(examples, text.hear(passages, [sounds[at] for at in places]))


def train_fusion(
    data: TrainingSet,
    split: Split,
    sounds: Mapping[int, Tensor],
    recipe: FusionRecipe,
    text: FusionSpecialist,
) -> SpecialistCard:
    """The card is written last, so that until then the folder is a working text specialist."""
    train, validation, test = hear_parts(data, split, sounds, text)
    fusion, network = fit_fusion(recipe, data.heads, train, validation)
    weights, described = save(network.state_dict()), fusion.model_dump_json(indent=1)
    write_private(text.folder / FUSION_WEIGHTS, weights)
    write_private(text.folder / FUSION_CARD, described)
    card = text.card.model_copy(deep=True)
    card.digest = hashlib.sha256(weights + (described + card.digest).encode()).hexdigest()[:12]
    card.recipe = recipe.model_dump() | {
        f"{t}: text weight": w for t, w in fusion.text_weights.items()
    }
    card.scores[WORDS_AND_SOUND] = score_fusion(fusion, network, test)
    card.limits.append("Without a recording it codes from the words alone, and the report says so.")
    write_card(card, text.folder)
    return card
