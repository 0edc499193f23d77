"""What a model must beat: the commonest label, and a linear model on TF-IDF."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, LeaveOneGroupOut

from .cases import Answer, Case
from .systems import Coded

MAJORITY, TFIDF = "majority class", "TF-IDF"
_FOLDS = 4


def baselines(cases: Sequence[Case], task: str) -> dict[str, Coded]:
    """TF-IDF is cross-validated by group over all of `cases`, so it needs two groups."""
    places = [(case, at) for case in cases for at in case.truth(task)]
    truth = [labels for case in cases for labels in case.truth(task).values()]
    answers = {MAJORITY: [Answer(Counter(truth).most_common(1)[0][0])] * len(truth)}
    if len({case.group for case, _ in places}) > 1:
        answers[TFIDF] = _cross_validate(places, truth)
    coded: dict[str, Coded] = {}
    for name, given in answers.items():
        coded[name] = {case: [{} for _ in case.labels] for case in cases}
        for (case, at), answer in zip(places, given, strict=True):
            coded[name][case][at][task] = answer
    return coded


def _cross_validate(
    places: Sequence[tuple[Case, int]], truth: Sequence[frozenset[str]]
) -> list[Answer]:
    labels = np.array(sorted(frozenset().union(*truth)))
    targets = np.array([[label in true for label in labels] for true in truth])
    # The opening mark lets a bigram say which word came first.
    texts = np.array([f"^ {case.session.turns[at].text}" for case, at in places], dtype=object)
    chances = np.zeros(targets.shape)
    for train, test in _splits([case for case, _ in places]):
        encoder = TfidfVectorizer(token_pattern=r"\w+|[?^]", ngram_range=(1, 2), sublinear_tf=True)
        known, unknown = encoder.fit_transform(texts[train]), encoder.transform(texts[test])
        for column, target in enumerate(targets[train].T):
            if target.all() or not target.any():
                chances[test, column] = target[0]
            else:
                model = LogisticRegression(class_weight="balanced", solver="newton-cg")
                chances[test, column] = model.fit(known, target).predict_proba(unknown)[:, 1]
    is_single = targets.sum(axis=1).max() == 1
    chosen = np.eye(len(labels), dtype=bool)[chances.argmax(axis=1)] if is_single else chances > 0.5
    return [Answer(frozenset(labels[row].tolist())) for row in chosen]


def _splits(owners: Sequence[Case]) -> list[tuple[np.ndarray, np.ndarray]]:
    """The data's own folds, unless they would part a group."""
    groups, folds = [case.group for case in owners], [case.fold for case in owners]
    keeps_groups = len(set(zip(groups, folds, strict=True))) == len(set(groups))
    if None not in folds and len(set(folds)) > 1 and keeps_groups:
        return list(LeaveOneGroupOut().split(groups, groups=folds))
    return list(GroupKFold(min(_FOLDS, len(set(groups)))).split(groups, groups=groups))
