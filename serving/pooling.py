"""Labels the documents of all the requests that are waiting, together."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import islice
from typing import Any, NamedTuple

from ..core.documents import Document
from ..core.schema import Record
from ..labeller_sgsrl import Labeller


class _Request(NamedTuple):
    documents: list[Document]
    result: Future[list[list[Record]]]


class PooledLabeller:
    """Takes a list of inputs, as a `Labeller` does, from any number of threads.

    When the labeller is free, one waiting thread labels for all of them, so no timer is needed.
    """

    def __init__(self, labeller: Labeller) -> None:
        self._labeller, self.sentences_of = labeller, labeller.sentences_of
        self._waiting: list[_Request] = []
        self._changed, self._is_busy = threading.Condition(), False

    def __call__(self, inputs: Sequence[Any], **options: Any) -> Any:
        if options:
            return self._labeller(inputs, **options)
        # A bad input fails here, in its own thread, and so cannot fail another request.
        request = _Request([Document(list(self.sentences_of(item))) for item in inputs], Future())
        with self._changed:
            self._waiting.append(request)
            self._changed.wait_for(lambda: request.result.done() or not self._is_busy)
            if has_turn := not request.result.done():
                requests, self._waiting, self._is_busy = self._waiting, [], True
        if has_turn:
            self._label(requests)
        return request.result.result()

    def _label(self, requests: list[_Request]) -> None:
        try:
            documents = [document for request in requests for document in request.documents]
            results = iter(self._labeller(documents))
            for request in requests:
                request.result.set_result(list(islice(results, len(request.documents))))
        except Exception as error:
            for request in requests:
                request.result.set_exception(error)
        finally:
            with self._changed:
                self._is_busy = False
                self._changed.notify_all()
