"""Shares results and errors between the processes of a run, so that all go on or all stop."""

from collections.abc import Callable
from typing import TypeVar

from accelerate import PartialState
from accelerate.utils import gather_object

from ..core.errors import InputError

Result = TypeVar("Result")


def together(work: Callable[[], Result]) -> list[Result]:
    """Call `work` in every process and return all results. An error in one is raised in all."""
    try:
        result: Result | Exception = work()
    except (InputError, OSError) as error:
        result = error
    results: list[Result] = gather_object([result])
    for gathered in results:
        if isinstance(gathered, Exception):
            raise gathered
    return results


def on_main(work: Callable[[], Result]) -> Result:
    """Call `work` in the main process only, and return its result in every process.

    This way, only the main process needs access to the output folder.
    """
    is_main = PartialState().is_main_process
    return together(lambda: [work()] if is_main else [])[0][0]
