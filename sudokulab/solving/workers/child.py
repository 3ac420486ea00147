"""The main loop of a worker process: unpickle a `Service`, then answer the parent's requests."""

import gc
import os
import pickle
from functools import partial
from typing import Any

from sudokulab.core.errors import describe
from sudokulab.solving.workers.transport import dump_reply


def main() -> None:
    """Serve on standard input and output, which are first put out of any solver's reach."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(kind: str, content: Any) -> None:
        replies.write(dump_reply((kind, content)))
        replies.flush()

    try:
        service = pickle.load(requests)
        service.prepare()
        gc.freeze()  # No timed run should pay for the collector's walk through the libraries.
        send("answer", None)
        while requests.peek(1):
            send("answer", service.serve(pickle.load(requests), partial(send, "report")))
    except Exception as error:
        send("error", describe(error))
