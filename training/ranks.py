"""Lets the processes of a run decide, and refuse, as one."""

from collections.abc import Callable
from typing import TypeVar

from accelerate import PartialState
from accelerate.utils import gather_object

from ..core.errors import InputError

Result = TypeVar("Result")


def together(work: Callable[[], Result]) -> list[Result]:
    """Work in every process and return all their results. A refusal in one is raised in all."""
    try:
        own: Result | Exception = work()
    except (InputError, OSError) as error:
        own = error
    results = []
    for outcome in gather_object([own]):
        if isinstance(outcome, Exception):
            raise outcome
        results.append(outcome)
    return results


def on_main(work: Callable[[], Result]) -> Result:
    """Work in the first process, which alone need see the output folder, and tell the others."""
    is_main = PartialState().is_main_process
    return together(lambda: [work()] if is_main else [])[0][0]
