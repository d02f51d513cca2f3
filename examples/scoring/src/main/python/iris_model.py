"""Tells the species of an iris from its measurements."""

from dataclasses import dataclass

from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

FEATURES = ("sepalLength", "sepalWidth", "petalLength", "petalWidth")


@dataclass
class Prediction:
    flower_id: str
    species: str
    probability: float


class Classifier:
    def __init__(self, *, max_iterations: int) -> None:
        iris = load_iris()
        names = iris.target_names[iris.target]
        self._model = LogisticRegression(max_iter=max_iterations).fit(iris.data, names)

    def score_all(self, flowers: list[dict]) -> list[Prediction]:
        if not flowers:
            return []
        chances = self._model.predict_proba([[row[name] for name in FEATURES] for row in flowers])
        return [
            Prediction(flower["id"], self._model.classes_[row.argmax()].upper(), row.max())
            for flower, row in zip(flowers, chances, strict=True)
        ]
