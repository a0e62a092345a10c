"""Labels the sentences of all the requests that are waiting, together."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import islice
from typing import Any

from ..core.schema import Record
from ..labeller_sgsrl import Labeller, sentences_of


class PooledLabeller:
    """Called with a list of inputs, as a `Labeller` is, from any number of threads.

    The thread whose turn it is labels for all that are waiting, so none waits for a timer.
    """

    def __init__(self, labeller: Labeller) -> None:
        self._labeller = labeller
        self._waiting: list[tuple[list[Record], Future[list[Record]]]] = []
        self._changed, self._is_busy = threading.Condition(), False

    def __call__(self, inputs: Sequence[Any], **options: Any) -> Any:
        if options:
            return self._labeller(inputs, **options)
        # Whatever is wrong with an input shows here, and so fails no other request.
        sentences = [list(sentences_of(item)) for item in inputs]
        result: Future[list[Record]] = Future()
        with self._changed:
            self._waiting.append(([record for own in sentences for record in own], result))
            self._changed.wait_for(lambda: result.done() or not self._is_busy)
            if leads := not result.done():
                taken, self._waiting, self._is_busy = self._waiting, [], True
        if leads:
            self._label(taken)
        labelled = iter(result.result())
        return [list(islice(labelled, len(own))) for own in sentences]

    def _label(self, taken: list[tuple[list[Record], Future[list[Record]]]]) -> None:
        try:
            labelled = iter(self._labeller.label([record for own, _ in taken for record in own]))
            for own, result in taken:
                result.set_result(list(islice(labelled, len(own))))
        except Exception as error:
            for _, result in taken:
                result.set_exception(error)
        finally:
            with self._changed:
                self._is_busy = False
                self._changed.notify_all()
