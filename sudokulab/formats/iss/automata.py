"""ISS's packed tables and automata, and its regular expressions."""

import re
from base64 import urlsafe_b64decode
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from io import StringIO
from itertools import accumulate, product
from math import inf
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, NamedTuple
from urllib.parse import unquote

from sudokulab.core.errors import InputError
from sudokulab.core.rule import Position, Rule
from sudokulab.formats.iss.clues import Clue, Line
from sudokulab.rules import AllOf, recipes

BASE_64 = ascii_uppercase + ascii_lowercase + digits + "-_"

_ANYWHERE = Position(1, 1)
_MOST_BRANCHES = 10_000  # of a regular expression, at one place
_TOKEN = re.compile(r"\[\^?[^\]]+\]|\{[0-9]{1,3}(?:,[0-9]{0,3})?\}|.")
_REPEATS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}


def set_bits(packed: str) -> list[int]:
    """The numbers of the bits that are set. Each character has six, the lowest first."""
    words = enumerate(map(BASE_64.index, packed))
    return [6 * at + bit for (at, word), bit in product(words, range(6)) if word >> bit & 1]


def pair_table(
    choose: Callable[[Line], Iterable[Sequence[Position]]], is_old: bool = False
) -> Callable[[Clue], Iterable[Rule]]:
    """A table of pairs, by rows. The old form has - and _ the other way round."""

    def meaning(clue: Clue) -> Iterator[Rule]:
        key = clue.arguments[0].translate(str.maketrans("-_", "_-") if is_old else {})
        values = clue.values
        rows = [*product(values, values)]
        fitting = {rows[bit] for bit in set_bits(key) if bit < len(rows)}
        for cells in clue.groups(1):
            pairs = recipes.pairs(
                _name(clue), [*choose(cells)], values, lambda *row: row in fitting
            )
            yield AllOf(*pairs)

    return meaning


def nfas(clue: Clue) -> Iterator[Rule]:
    """A rule for each group of cells. A dash parts a group's segments."""
    for run in clue.runs(1, "|_.*"):
        segments = [segment.split() for segment in " ".join(run).split("-")]
        template = _nfa(clue.arguments[0], tuple(map(len, segments)), clue.values)
        yield template.moved_to(clue.cell(name) for name in run if name != "-")


def _name(clue: Clue) -> str:
    """The name that the setter gave the constraint, if it has just one."""
    names = [unquote(text[1:]) for text in clue.arguments[1:] if text.startswith("_")]
    return names[0] if len(names) == 1 and names[0] else clue.written.name


@lru_cache(maxsize=64)
def _nfa(packed: str, lengths: tuple[int, ...], values: range) -> Rule:
    """The rule for segments of these lengths, to be moved to its cells.

    Between two segments the automaton reads the symbol after the last digit's. The state is the
    set of the automaton's own states, and the place if there are several segments.
    """
    starts, accepting, moves = _unpacked(packed)
    breaks = list(accumulate(lengths[:-1]))

    def onward(states: Iterable[int], symbol: int) -> frozenset[int]:
        return frozenset(to for state in states for to in moves.get((state, symbol), ()))

    def at(place: int, states: frozenset[int]) -> tuple[int, frozenset[int]]:
        return place, reduce(onward, [len(values)] * breaks.count(place), states)

    def step(state: tuple[int, frozenset[int]], value: int) -> Any:
        after = at(state[0] + 1 if breaks else 0, onward(state[1], value - values.start))
        return after if after[1] else None

    cells = [_ANYWHERE] * sum(lengths)
    return recipes.automaton("NFA", cells, values, at(0, starts), step, lambda s: s[1] & accepting)


def _unpacked(packed: str) -> tuple[frozenset[int], set[int], dict[tuple[int, int], list[int]]]:
    """The start states, the accepting states and the moves. The start states are numbered first."""
    moves = defaultdict[tuple[int, int], list[int]](list)
    bits = StringIO(text := "".join(f"{BASE_64.index(character):06b}" for character in packed))
    end = len(text) // 8 * 8

    def read(count: int) -> int:
        if bits.tell() + count > end:
            raise InputError("Its automaton is cut off.")
        return int(bits.read(count) or "0", 2)

    if not packed:
        return frozenset(), set(), moves
    layout, state_bits, symbols = read(2), read(4) + 1, read(4) + 1
    starts, others = read(state_bits), read(state_bits)
    flags = read(starts)
    accepting = {at for at in range(starts) if flags >> at & 1} | {*range(starts, starts + others)}
    if layout > 1:
        raise InputError("Its automaton is packed in an unknown way.")
    # Each state has a mask of its symbols and then their targets, or else a count and then pairs.
    width, state = symbols if layout else read(4), 0
    while width and bits.tell() + width <= end:
        head = read(width)
        masked = (symbol for symbol in range(symbols) if head >> symbol & 1)
        for symbol in masked if layout else (read((symbols - 1).bit_length()) for _ in range(head)):
            moves[state, symbol].append(read(state_bits))
        state += 1
    return frozenset(range(starts)), accepting, moves


class _Repeat(NamedTuple):
    """One of some sequences of nodes, from `least` to `most` times. Any other node is a set."""

    options: tuple[tuple[Any, ...], ...]
    least: float = 1
    most: float = 1


def regex(packed: str, cells: Sequence[Position], values: range) -> Rule:
    """The rule whose state is what may remain of the pattern: Antimirov's partial derivatives."""
    pattern = unquote(packed) if "%" in packed else urlsafe_b64decode(f"{packed}==").decode()
    tokens = [")", *reversed(_TOKEN.findall("".join(pattern.split())))]
    whole = _group(tokens, values)
    if tokens:
        raise InputError("Its pattern closes a bracket that is not open.")

    def step(rests: frozenset[tuple[Any, ...]], value: int) -> Any:
        return _expanded([rest[1:] for rest in rests if rest and value in rest[0]]) or None

    start = _expanded([(whole,)])
    return recipes.automaton(
        f"the pattern {pattern}", cells, values, start, step, lambda s: () in s
    )


def _group(tokens: list[str], values: range) -> _Repeat:
    """The alternatives up to the next closing bracket. The tokens are taken from the end."""
    options: list[list[Any]] = [[]]
    while (token := tokens.pop()) != ")":
        if counts := re.fullmatch(r"\{([0-9]+)(,?)([0-9]*)\}", _REPEATS.get(token, token)):
            most = float(counts[3] or (inf if counts[2] else counts[1]))
            options[-1].append(_Repeat(((options[-1].pop(),),), int(counts[1]), most))
        elif token == "|":
            options.append([])
        else:
            options[-1].append(_group(tokens, values) if token == "(" else _class(token, values))
    return _Repeat(tuple(map(tuple, options)))


def _class(token: str, values: range) -> frozenset[int]:
    """The values of a digit, a dot, or a class such as [1-3] or [^5]. A stands for 10."""
    spans = re.findall(r"(.)(?:-(.))?", token.strip("[^]") if len(token) > 1 else token.strip("."))
    listed = {n for low, high in spans for n in range(int(low, 36), int(high or low, 36) + 1)}
    return frozenset({*values} - listed if token.startswith((".", "[^")) else listed)


def _expanded(rests: list[tuple[Any, ...]]) -> frozenset[tuple[Any, ...]]:
    """The same sequences, rewritten so that each is empty or starts with a set of values."""
    seen = set()
    while rests:
        if (rest := rests.pop()) in seen:
            continue
        seen.add(rest)
        if len(seen) > _MOST_BRANCHES:
            raise InputError("Its pattern has too many branches.")
        if rest and isinstance(repeat := rest[0], _Repeat):
            fewer = _Repeat(repeat.options, max(repeat.least - 1, 0), repeat.most - 1)
            rests += [(*option, fewer, *rest[1:]) for option in repeat.options if repeat.most > 0]
            rests += [rest[1:]] if repeat.least == 0 else []
    return frozenset(rest for rest in seen if not (rest and isinstance(rest[0], _Repeat)))
