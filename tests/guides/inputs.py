"""Tiny files under the names that the manual's commands use."""

import csv
import runpy
import shutil
from itertools import groupby

import av
import yaml

from preceptor.finetune.qlora.config import PRESETS
from preceptor.finetune.splits import Split
from preceptor.ingest.downloads import CORPORA
from preceptor.ingest.media.audio import RATE
from preceptor.schema.adapter import AdapterCard
from preceptor.schema.tables import write_csv

from .pages import ROOT

EXAMPLES = ROOT / "examples"
SHORT = "Therapist: How was your week?\nClient: Fine.\nTherapist: You should stop.\nClient: No.\n"
FILES = {
    "sessions/short.txt": SHORT,
    "sessions.csv": "session_id,consent,client_id,therapist_id\nshort,yes,c1,t1\n",
    "labels.csv": "session_id,risk\nshort,quiet\n",
    "ratings.csv": "session_id,quality,alliance,site\nshort,poor,2,north\n",
    "exchanges.csv": "level,therapist,client,dialect\n"
    "alert,And you?,I want to die.,a\nquiet,And you?,Fine.,b\n",
    "labels.yaml": "RES: reflection\n",
    "ids.txt": "300\n301\n302\n303\n",
}
SPOKEN = [
    ("ljspeech", "How has your week been? What would you like to talk about?"),
    ("john", "I lost my job, and I have not told my family."),
]
QUICK = {"written": False, "max_steps": 1, "batch_tokens": 128, "accumulate": 1}


def write_inputs(folder, adapter):
    for name, text in FILES.items():
        _write(folder / name, text)
    _abridge_examples(folder / "examples")
    turns = _coded_turns(sessions=4, turns=6)
    write_csv(folder / "coded.csv", turns[0], turns)
    write_csv(folder / "counselling_quality/sessions.csv", *_rated(turns))
    theirs = [turn | {"turn": at % 6} for at, turn in enumerate(turns)]
    write_csv(folder / "theirs.csv", ["session_id", "turn", "behaviour", "talk"], theirs)
    _write_daic(folder / "DAIC", turns)
    _write_recording(folder / "visit.m4a")
    Split(seed=0).save(shutil.copytree(adapter, folder / "my-adapter"))
    (folder / "adapter").symlink_to("my-adapter")
    base = AdapterCard.load(adapter).base_model
    for preset in PRESETS.glob("*.yaml"):
        settings = yaml.safe_load(preset.read_bytes()) | QUICK | {"model": base}
        _write(folder / preset.name, yaml.safe_dump(settings))


def write_mirror(folder):
    """Laid out as GitHub is. Only AnnoMI's files are read, so only they hold anything."""
    turns = [
        {
            "transcript_id": turn["session_id"],
            "mi_quality": "high" if at % 24 < 12 else "low",
            "topic": turn["session_id"],
            "interlocutor": turn["speaker"],
            "utterance_text": turn["text"],
            "main_therapist_behaviour": turn["behaviour"],
            "client_talk_type": turn["talk"],
        }
        for at, turn in enumerate(_coded_turns(sessions=4, turns=6, skip=4))
    ]
    for name, corpus in CORPORA.items():
        for file in corpus.files:
            path = folder / corpus.repository / "HEAD" / file
            write_csv(path, turns[0], turns if name == "annomi" else [])


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _coded_turns(sessions, turns, skip=0):
    with (EXAMPLES / "coded.csv").open(encoding="utf-8") as file:
        found = [list(rows) for _, rows in groupby(csv.DictReader(file), lambda r: r["session_id"])]
    return [turn for rows in found[skip : skip + sessions] for turn in rows[:turns]]


def _rated(turns):
    return [*turns[0], "quality"], [turn | {"quality": "good"} for turn in turns]


def _abridge_examples(folder):
    opening = (EXAMPLES / "sessions/good_mi.csv").read_text("utf-8").splitlines(keepends=True)[:4]
    _write(folder / "sessions/good_mi.csv", "".join(opening))
    turns = _coded_turns(sessions=6, turns=4)
    write_csv(folder / "coded.csv", turns[0], turns)
    for name in ("sessions.csv", "study.csv"):
        shutil.copy(EXAMPLES / name, folder)


def _write_daic(folder, turns):
    speakers = {"therapist": "Ellie", "client": "Participant"}
    for number, (_, rows) in enumerate(groupby(turns, lambda turn: turn["session_id"]), 300):
        lines = [
            f"{5 * at}\t{5 * at + 4}\t{speakers[turn['speaker']]}\t{turn['text']}\n"
            for at, turn in enumerate(rows)
        ]
        text = "start_time\tstop_time\tspeaker\tvalue\n" + "".join(lines)
        _write(folder / f"{number}_P/{number}_TRANSCRIPT.csv", text)


def _write_recording(path):
    sound, _ = runpy.run_path(ROOT / "benchmarks/synthesis.py")["converse"](SPOKEN)
    with av.open(path, "w") as container:
        stream = container.add_stream("aac", rate=RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux([*stream.encode(frame), *stream.encode()])
