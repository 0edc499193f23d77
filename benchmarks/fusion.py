"""Words with sound: late fusion and cross-attention, each beside the words alone.

    python benchmarks/fusion.py [synthesised|ravdess ...] [--data FOLDER] [--work FOLDER]

Speech, audio states and the text specialists are made once, in `--work`.
"""

import argparse
import random
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from scipy.signal import resample_poly
from synthesis import speak, write_wav

from preceptor.finetune.specialist import fusion
from preceptor.finetune.specialist.fusion_fit import fit_fusion, score_fusion
from preceptor.finetune.specialist.recipe import FusionRecipe, TrainingSet
from preceptor.finetune.specialist.turns import coded_table
from preceptor.ingest.corpora import read_coded
from preceptor.ingest.media.audio import RATE, Waveform, read_audio
from preceptor.schema.specialist import FUSIONS
from preceptor.schema.tables import write_csv
from preceptor.specialists.fusion import FusionSpecialist
from preceptor.specialists.fusion_networks import AudioEncoder
from preceptor.specialists.model import CARD

ROOT = Path(__file__).parents[1]
ENCODER = "facebook/wav2vec2-base-960h"
SEEDS = range(3)
# Model-written. An ending is in one fold only, so the test's endings were never trained on.
OPENINGS = ("My week was", "Work has been", "Today felt", "The weekend was")
ENDINGS = {
    "good": "wonderful,great,lovely,really good,excellent,fantastic,a joy,brilliant,so nice,"
    "delightful,amazing,pleasant,terrific,happy,enjoyable,superb,marvellous,beautiful,a pleasure,"
    "perfect,cheerful,rewarding,great fun,splendid,peaceful",
    "bad": "terrible,awful,miserable,really bad,horrible,dreadful,a nightmare,painful,so sad,"
    "depressing,hopeless,unpleasant,grim,unhappy,unbearable,rotten,lousy,ugly,a disaster,"
    "bleak,gloomy,upsetting,a struggle,wretched,stressful",
}
EMOTIONS = ("neutral", "calm", "happy", "sad", "angry", "fearful", "disgust", "surprised")
Said = tuple[Waveform, dict[str, object]]
"""A turn's sound, and its cells in the coded table."""


def synthesised(_: Path) -> Iterator[list[Said]]:
    """Every sentence is said both lively and flat, so neither words nor sound give the label."""
    chance = random.Random(0)
    for number in range(len(ENDINGS["good"].split(","))):
        turns = []
        for words, endings in ENDINGS.items():
            for opening in OPENINGS:
                text = f"{opening} {endings.split(',')[number]}."
                voice = chance.choice(("john", "ljspeech"))
                for tone, sign in (("lively", 1), ("flat", -1)):
                    pitch, pace = (1 + sign * chance.uniform(0.04, 0.18) for _ in range(2))
                    sound = resample_poly(speak(text, voice, pitch / pace), 100, round(100 * pitch))
                    match = "congruent" if (words == "good") == (sign > 0) else "incongruent"
                    cells = {"text": text, "state": f"{words} {tone}", "match": match}
                    turns.append((sound, cells | {"fold": number % 5 + 1}))
        chance.shuffle(turns)
        yield turns


def ravdess(data: Path) -> Iterator[list[Said]]:
    """A session for each actor. A fold has three men and three women."""
    for actor in range(24):
        files = sorted((data / "media" / "ravdess").glob(f"*-{actor + 1:02}.ogg"))
        cells = {"text": "Kids are talking by the door.", "fold": actor // 2 % 4 + 1}
        yield [(read_audio(f), cells | {"emotion": EMOTIONS[int(f.name[6:8]) - 1]}) for f in files]


def write_corpus(table: Path, sessions: Iterator[list[Said]]) -> None:
    """As a user would bring it: a coded table, and each session's recording beside it."""
    table.parent.mkdir(parents=True, exist_ok=True)
    rows = []
    for number, turns in enumerate(sessions):
        edges = np.cumsum([0, *(len(sound) for sound, _ in turns)]) / RATE
        write_wav(table.with_name(f"s{number}.wav"), np.concatenate([sound for sound, _ in turns]))
        # As a therapist's, since those turns are read without the turns before them.
        rows += [
            {
                "session_id": f"s{number}",
                "speaker": "Therapist",
                "start": start,
                "end": end,
                **cells,
            }
            for (_, cells), start, end in zip(turns, edges, edges[1:], strict=False)
        ]
    write_csv(table, list(rows[0]), rows)


def prepared(
    corpus: Callable[[Path], Iterator[list[Said]]], options: argparse.Namespace
) -> tuple[TrainingSet, dict[int, torch.Tensor], FusionSpecialist]:
    folder = options.work / corpus.__name__
    table, states, text = folder / "coded.csv", folder / "states.pt", folder / "text"
    recipe = FusionRecipe(audio_encoder=options.audio_encoder, epochs=6, batch_tokens=256)
    if not table.exists():
        write_corpus(table, corpus(options.data))
    data, sessions = coded_table(table, corpus.__name__), read_coded(table)
    if not states.exists() or torch.load(states)[0] != recipe.audio_encoder:
        encoder = AudioEncoder(recipe.audio_encoder, recipe.audio_layers)
        heard = fusion.audio_states(
            data, sessions, fusion.find_recordings(table, sessions), encoder
        )
        torch.save((recipe.audio_encoder, heard), states)
    if not (text / CARD).exists():
        shutil.rmtree(text, ignore_errors=True)
        fusion.train_text(data, fusion.split_folds(data, 1), recipe, text)
    return data, torch.load(states)[1], FusionSpecialist(text)


def compare(data: TrainingSet, sounds: dict[int, torch.Tensor], text: FusionSpecialist) -> None:
    train, validation, test = fusion.hear_parts(data, fusion.split_folds(data, 1), sounds, text)
    sizes = ", ".join(str(len(part.examples)) for part in (train, validation, test))
    print(
        f"{data.name}: {sizes} turns to train, validate and test; macro-F1 over {len(SEEDS)} seeds"
    )
    alone = text.card.scores[fusion.WORDS_ALONE]
    for architecture in FUSIONS:
        recipes = [FusionRecipe(architecture=architecture, seed=seed) for seed in SEEDS]
        fits = [fit_fusion(recipe, data.heads, train, validation) for recipe in recipes]
        scores = [score_fusion(card, network, test) for card, network in fits]
        for head in data.heads:
            measure = f"{head.task}: macro-F1"
            each = [one[measure] for one in scores]
            weights = [card.text_weights[head.task] for card, _ in fits if card.text_weights]
            print(
                f"  {head.task} ({len(head.labels)} labels), {architecture}: {np.mean(each):.2f} "
                f"({min(each):.2f} to {max(each):.2f}), {np.mean(each) / alone[measure]:.1f} times "
                f"the {alone[measure]:.2f} of words alone"
                + f"; text weights {weights}"
                * bool(weights)
            )


def main() -> None:
    corpora = {corpus.__name__: corpus for corpus in (synthesised, ravdess)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", help=f"{', '.join(corpora)}; by default, both")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--work", type=Path, default=ROOT / "out" / "fusion")
    parser.add_argument("--audio-encoder", default=ENCODER)
    options = parser.parse_args()
    if not set(options.corpora) <= corpora.keys():
        parser.error(f"choose from {', '.join(corpora)}")
    for name in options.corpora or corpora:
        compare(*prepared(corpora[name], options))


if __name__ == "__main__":
    main()
