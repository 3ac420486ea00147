"""Pickling between a parent and its workers, for rules and functions that the user defined.

A worker has not seen the user's lowerings registered, so they go along with each board. On the way
back a rule's class is sent as a reference. Sent by value, it would overwrite the parent's own class
with a copy whose global variables are frozen.
"""

import io
from functools import cache, lru_cache
from typing import Any

import cloudpickle

from sudokulab.core.board import Board
from sudokulab.core.rule import LOWERINGS, users_lowerings, users_rules

_CACHED = type(cache(len))

_sent: dict[int, type] = {}  # by id, in the parent
_received: dict[type, int] = {}  # in the worker


def dump_request(request: object) -> bytes:
    """What `pickle.load` reads in the worker."""
    _RequestPickler(data := io.BytesIO()).dump(request)
    return data.getvalue()


def dump_reply(reply: object) -> bytes:
    """What `pickle.load` reads in the parent."""
    _ReplyPickler(data := io.BytesIO()).dump(reply)
    return data.getvalue()


class _RequestPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CACHED) and value.__module__ == "__main__":
            # It would go by its name, which the worker's `__main__` lacks. Its function goes as
            # state, since that may refer to the cached one.
            return _Cached, (), (value.__wrapped__, value.cache_parameters())
        if type(value) is not Board or value.is_classic:
            return super().reducer_override(value)
        own = map(type, users_rules(value.rules))
        kinds = {id(kind): kind for kind in own}
        _sent.update(kinds)
        state = kinds, users_lowerings(value.rules)
        return *value.__reduce__(), state, None, None, _receive


class _ReplyPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type) and value in _received:
            return _sent_class, (_received[value],)
        return super().reducer_override(value)


class _Cached:
    """A function of a script or a notebook with `functools.cache` on it, in a worker."""

    def __setstate__(self, state: Any) -> None:
        function, parameters = state
        self._call = lru_cache(**parameters)(function)
        self.cache_clear, self.cache_info = self._call.cache_clear, self._call.cache_info

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self._call.__get__(instance, owner)


def _receive(board: Board, state: Any) -> None:
    kinds, lowerings = state
    _received.update({kind: key for key, kind in kinds.items()})
    LOWERINGS.update(lowerings)


def _sent_class(key: int) -> type:
    return _sent[key]
