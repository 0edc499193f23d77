"""A specialist's scores, and the model card that is generated from them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from ...schema.files import write_private
from ...schema.specialist import Head, SpecialistCard
from ...specialists.model import CARD
from .losses import targets
from .recipe import Example


def score(
    heads: Sequence[Head], examples: Sequence[Example], probabilities: Mapping[str, np.ndarray]
) -> dict[str, float]:
    """Macro-F1 over the labels that occur, and each one's F1, for every task that is labelled."""
    scores = {}
    for head in heads:
        truth, known = targets(head, examples)
        if not truth.any():
            continue
        ratios = probabilities[head.task][known] / (head.thresholds or 0.5)
        chosen = ratios >= (1 if head.multi_label else ratios.max(axis=1, keepdims=True))
        each = {
            label: float(f1_score(truth[known, i] > 0, chosen[:, i]))
            for i, label in enumerate(head.labels)
            if truth[:, i].any()
        }
        scores[f"{head.task}: macro-F1"] = round(float(np.mean(list(each.values()))), 4)
        scores |= {f"{head.task}: {label} F1": round(f1, 4) for label, f1 in each.items()}
    return scores


def write_card(card: SpecialistCard, folder: Path) -> None:
    lines = [
        f"# The {card.name} specialist",
        "",
        "Decision support for clinical supervisors and researchers. It is not a diagnostic tool.",
        f"It is a low-rank update to `{card.encoder}`, and was scored in the 8-bit form that runs.",
        f"Languages: {', '.join(card.languages)}.",
    ]
    sections = {
        "Labels": [f"- {head.task}: {', '.join(head.labels)}" for head in card.heads],
        "Limits": [f"- {limit}" for limit in card.limits],
        "Training data": [f"- {source}" for source in card.sources],
        "Sessions that it saw": [", ".join(session.id for session in card.sessions) or "None."],
        "Recipe": [f"- {name}: {value}" for name, value in card.recipe.items()],
    }
    for name, scores in card.scores.items():
        rows = [f"| {measure} | {value:.3f} |" for measure, value in scores.items()]
        sections[f"Scores: {name}"] = ["| Measure | Value |", "|---|---|", *rows]
    for title, body in sections.items():
        lines += ["", f"## {title}", "", *body] if body else []
    write_private(folder / "README.md", "\n".join(lines) + "\n")
    write_private(folder / CARD, card.model_dump_json(indent=1) + "\n")
