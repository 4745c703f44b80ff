import numpy as np

import engine
from engine.project.value import Dataset
from workbench.models import document as module


def test_history_is_cut_by_the_copies_it_holds_and_not_by_cheap_steps(monkeypatch):
    iris, document = engine.sample("iris"), module.Document()
    monkeypatch.setattr(module, "MOST_UNDO_CELLS", 5 * len(iris) * len(iris.columns))
    document.add_dataset(Dataset(iris))
    for k in range(300):
        document.set_parameters({"k": k})
    assert len(document.undo_stack) == module.MOST_UNDO_STEPS
    for rows in range(149, 139, -1):
        document.edit_table(iris.take(np.arange(rows)), "Delete")
    while document.undo_stack:
        document.undo()
    assert len(document.table) == 145
