"""Work on the open table: at once when it is small, and in a worker when it is not."""

from collections.abc import Callable
from typing import Any

from engine.errors import InputError
from engine.text import _
from workbench.jobs.tasks import Task, Tasks
from workbench.models.document import Document


def work_on_table(
    document: Document,
    tasks: Tasks,
    label: str,
    function: Callable[..., Any],
    *args: Any,
    at_once: bool,
    done: Callable[[Any], None],
    refused: Callable[[InputError], None],
) -> Task | None:
    """Call `done` with the function's result, unless it refuses or the table changes meanwhile."""
    if at_once:
        try:
            done(function(*args))
        except InputError as error:
            refused(error)
        return None
    table = document.table

    def finished(result: Any) -> None:
        if document.table is table:
            done(result)
        else:
            refused(InputError(_("The table changed meanwhile, so this was not done: {edit}", edit=label)))

    name = f"{function.__module__}:{function.__name__}"
    return tasks.start(label, name, *args, done=finished, failed=refused)
