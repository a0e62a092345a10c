"""Labels the documents of several waiting requests together, and drops those of lost clients."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from itertools import islice
from typing import Any, NamedTuple

from ..core.documents import Document
from ..core.schema import Record
from ..labeller_sgsrl import Labeller

# A turn takes no more requests once it has this many words. Only a request that still waits can
# be dropped, so turns are short.
_TURN_WORDS = 2_000

# Tells whether the client of the request that this thread serves has hung up.
HAS_HUNG_UP: ContextVar[Callable[[], bool]] = ContextVar("has_hung_up")


class HungUpError(Exception):
    """The client has gone, so its request was dropped."""


class _Request(NamedTuple):
    documents: list[Document]
    result: Future[list[list[Record]]]
    has_hung_up: Callable[[], bool]


class PooledLabeller:
    """Takes a list of inputs, as a `Labeller` does, from any number of threads.

    When the labeller is free, one waiting thread takes a turn. It labels for those that have
    waited longest, so no timer is needed.
    """

    def __init__(self, labeller: Labeller) -> None:
        self._labeller, self.sentences_of = labeller, labeller.sentences_of
        self._waiting: deque[_Request] = deque()
        self._changed, self._is_busy = threading.Condition(), False

    def __call__(self, inputs: Sequence[Any]) -> list[list[Record]]:
        # A bad input fails here, in its own thread, and so cannot fail another request.
        documents = [Document(list(self.sentences_of(item))) for item in inputs]
        request = _Request(documents, Future(), HAS_HUNG_UP.get())
        self._waiting.append(request)
        while self._wait_for_turn(request):
            self._label(self._take_requests())
        return request.result.result()

    def _wait_for_turn(self, request: _Request) -> bool:
        """Return True when it is this thread's turn, or False when its request is done."""
        with self._changed:
            self._changed.wait_for(lambda: request.result.done() or not self._is_busy)
            if request.result.done():
                return False
            self._is_busy = True
            return True

    def _take_requests(self) -> list[_Request]:
        requests, words = [], 0
        while self._waiting and words < _TURN_WORDS:
            request = self._waiting.popleft()
            if request.has_hung_up():
                request.result.set_exception(HungUpError())
                continue
            requests.append(request)
            words += sum(
                len(record["words"]) for item in request.documents for record in item.sentences
            )
        return requests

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
