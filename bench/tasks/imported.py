"""`task:MODULE:CLASS`: a user's subclass of `Task`."""

import tempfile
from pathlib import Path

from bench.support.errors import BenchError
from bench.support.importing import describe_fault, import_users
from bench.tasks.task import PREFIX, Task
from content.catalog import load_catalog
from content.errors import ContentError
from content.lint import check_start


def imported_task(name: str, level: str | int | None, seed: int) -> Task:
    """Imports the class and lints the seed, so that whatever is wrong with either is refused at once."""
    module, _, class_name = name.rpartition(":")
    try:
        kind = getattr(import_users(module), class_name, None)
        if not (isinstance(kind, type) and issubclass(kind, Task)):
            raise BenchError(
                f"{PREFIX}{name}: {module} has no subclass of bench.tasks.Task called {class_name}"
            )
        task = kind(level, seed, name)
        _lint(task)
    except BenchError:
        raise
    except ContentError as error:
        raise BenchError(f"{PREFIX}{name} does not lint: {error}") from None
    except (Exception, SystemExit) as error:
        raise BenchError(f"cannot load {PREFIX}{name}: {describe_fault(error)}") from None
    return task


def _lint(task: Task) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, task.file_name)).write_bytes(task.text.encode())
        try:
            check_start(load_catalog(path, installed=False), task.scenario_id)
        except ContentError as error:
            raise ContentError(str(error).replace(f"{folder}/", "")) from None
