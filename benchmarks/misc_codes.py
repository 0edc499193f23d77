"""The bundled specialists on two corpora of people's MI codes that they were not trained on.

    python benchmarks/misc_codes.py [FOLDER]

The label maps follow the codebooks (MISC 2.5, MITI and AnnoMI's), and were fixed before any run.
"""

import argparse
from pathlib import Path

import numpy as np

from preceptor.eval.intervals import bootstrap
from preceptor.eval.metrics import class_scores, confusion
from preceptor.eval.output import in_words
from preceptor.eval.techniques import TechniqueSettings, score_techniques
from preceptor.eval.techniques.baselines import TFIDF
from preceptor.ingest.corpora import read_coded
from preceptor.ingest.tables import read_table
from preceptor.schema.labels import Role, Skill
from preceptor.schema.session import CodedSession, Session, Turn
from preceptor.specialists.model import Specialist, bundled, present
from preceptor.specialists.windows import Passage

FOLDER = Path(__file__).parents[2] / "shared" / "data" / "misc_codes"
BEHAVIOURS = {
    "question": ("OQ", "CQ", "Open Question", "Closed Question"),
    "reflection": ("SR", "CR", "RF", "Simple Reflection", "Complex Reflection"),
    "input": (
        *("ADP", "GI", "DI", "Give Information", "Direct", "Warn"),
        *("Advise with Permission", "Advise without Permission"),
    ),
}
"""Every other code of the therapist's is `other`."""
SKILLS = {
    Skill.AFFIRMATION: ("AF", "Affirm"),
    Skill.AUTONOMY: ("EC", "Emphasize Autonomy"),
    Skill.SUPPORTIVE: ("SU", "Support"),
    Skill.ADVICE: ("Advise without Permission", "Direct"),
    Skill.CONFRONTATION: ("Confront",),
}
CODE = "t2_label_gt"


def peer_support(path: Path) -> list[CodedSession]:
    """Each sentence is a session, since the file does not say which reply it came from."""
    sessions = []
    for row in read_table(path, ("text",), {}).rows:
        turn = Turn(id=0, speaker="therapist", role=Role.THERAPIST, text=row["text"])
        session = Session(id=f"line {row.line}", turns=[turn])
        labels = [{CODE: row["ground_truth"]}]
        sessions.append(CodedSession(session=session, labels=labels, group=session.id))
    return sessions


def behaviours(sessions: list[CodedSession]) -> None:
    behaviour_of = {code: name for name, codes in BEHAVIOURS.items() for code in codes}
    for coded in sessions:
        for turn, cells in zip(coded.session.turns, coded.labels, strict=True):
            if turn.role is Role.THERAPIST:
                cells["behaviour"] = behaviour_of.get(cells[CODE], "other")
    results, _ = score_techniques(sessions, TechniqueSettings(tasks=["behaviour"]))
    task = results.tasks["behaviour"]
    three = [task.labels.index(name) for name in BEHAVIOURS]
    means = {}
    for name, title in (("specialist", "specialist"), (TFIDF, "TF-IDF, trained on this file")):
        matrix = np.array(task.systems[name].confusion)
        means[name] = class_scores(matrix).f1[three].mean()
        each = (f"{label} {in_words(task.systems[name].classes[label].f1)}" for label in BEHAVIOURS)
        print(f"  {title}: mean F1 {means[name]:.3f}; {'; '.join(each)}")
        matrix[task.labels.index("other")] = 0
        print(f"    without the sentences coded other: {class_scores(matrix).f1[three].mean():.3f}")
    print(
        f"  {task.turns} sentences; specialist / TF-IDF = {means['specialist'] / means[TFIDF]:.2f}"
    )


def skills(sessions: list[CodedSession], model: Specialist) -> None:
    """Each sentence has one code, so a second skill that it truly shows counts against us."""
    rows = [
        (coded.group, cells[CODE], Passage("", turn.text))
        for coded in sessions
        for turn, cells in zip(coded.session.turns, coded.labels, strict=True)
        if turn.role is Role.THERAPIST
    ]
    groups, codes, passages = zip(*rows, strict=True)
    found = [present(model.heads["skills"], row) for row in model.probabilities(passages)["skills"]]
    for skill, meant in SKILLS.items():
        truth, given = np.isin(codes, meant), [skill in shown for shown in found]
        if truth.any():
            estimate = bootstrap(f1, truth, given, groups=groups, resamples=300)
            print(f"  {skill}: F1 {in_words(estimate)} on {truth.sum()} sentences")


def f1(truth: np.ndarray, given: np.ndarray) -> float:
    return class_scores(confusion(truth.tolist(), given.tolist(), [True, False])).f1[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER)
    folder = parser.parse_args().folder
    for name, read in (("chatbot_sessions.csv", read_coded), ("peer_support.csv", peer_support)):
        print(name)
        sessions = read(folder / name)
        behaviours(sessions)
        skills(sessions, Specialist(bundled("sentences")))


if __name__ == "__main__":
    main()
