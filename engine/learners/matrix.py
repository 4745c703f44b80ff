"""What the learners that work on a matrix of numbers share."""

from engine.arrays import Floats
from engine.data.encoding import Encoder
from engine.learners.interface import Classifier, Task
from engine.stages.prepare import state_encoding


class MatrixClassifier(Classifier):
    scale: str  # each learner declares it, after its own parameters

    def announce(self, task: Task) -> None:
        state_encoding(task.features, task.rows, self.scale)

    def encode(self, task: Task) -> tuple[Encoder, Floats]:
        encoder = Encoder.fit(task.features, task.rows, self.scale)
        return encoder, encoder.transform(task.features, task.rows)
