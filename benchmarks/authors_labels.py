"""Our classifiers on the pairs that the paper's authors labelled and described."""

import csv
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_score, roc_auc_score

from labeling.learners import Answers, fit_committee, fit_logistic
from linking.classifier import probability
from linking.inputs import Table

THE_PAPERS_FOUR = ["LocFreq_N", "LocalSimi", "GlobalFreq_N", "GlobalSimi"]
BASELINES = {"local frequency": "LocFreq_N", "local cosine": "LocalSimi"}
FIRST_FEATURE = 4  # after the article, tag, label and time


def report(folder: Path) -> None:
    names, training, answers = _read(folder / "User_Label_14_Training.csv")
    _, testing, truth = _read(folder / "User_Label_14_Testing.csv")
    print(f"\nThe authors' labels: {len(answers)} pairs to fit on, {len(truth)} to test on")
    for label, name in BASELINES.items():
        print(
            f"  {label + ' alone':44}AUC {roc_auc_score(truth, testing[:, names.index(name)]):.3f}"
        )
    for chosen in (THE_PAPERS_FOUR, names):
        columns = [names.index(name) for name in chosen]
        fitted = {
            "logistic regression": fit_logistic(training[:, columns], answers),
            "trees and perceptrons": fit_committee(training[:, columns], answers),
        }
        for label, committee in fitted.items():
            scores = probability(committee, testing[:, columns])
            print(
                f"  {f'{label}, {len(chosen)} features':44}AUC {roc_auc_score(truth, scores):.3f}, "
                f"precision {precision_score(truth, scores > 0.5):.3f}"
            )


def _read(path: Path) -> tuple[list[str], Table, Answers]:
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    features = np.array([row[FIRST_FEATURE:] for row in rows], float)
    relevant = np.array([int(row[header.index("Label")]) > 0 for row in rows])
    return header[FIRST_FEATURE:], features, relevant
