"""Run attempts until a request has enough puzzles, and give up if too many fail.

The puzzles come in the order of their attempts' numbers, however many processes make them.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import chain

from sudokulab.core.errors import RefusedError, SudokulabError, describe
from sudokulab.generator.attempts import TRIALS, Attempt, Made, attempts
from sudokulab.generator.prover import forget_formulas
from sudokulab.generator.request import Request
from sudokulab.generator.work import MILLION

_PATIENCE = 10  # budgets that failed attempts may spend in a row
_LANES_FIRST, _LANES_MOST = 32, 2048  # attempts that are thinned together


def streams(requests: list[Request]) -> Generator[Made, None, None]:
    """The puzzles of each request in turn."""
    for request in requests:
        yield from _stream(request)


def _stream(request: Request) -> Generator[Made, None, None]:
    """The puzzles, each named for its seed and number. Too many failures raise RefusedError."""
    forget_formulas()
    number, wasted, far_off = 0, 0, 0
    failures: Counter[str] = Counter()
    may_repeat = request.unique and not request.in_lanes  # Two classic 9x9s never coincide.
    with closing(_all_attempts(request)) as tried:
        for steps, made, failure, is_far_off in _without_repeats(tried) if may_repeat else tried:
            if made is None:
                wasted += steps
                failures[failure] += 1
                far_off += is_far_off
                is_hopeless = not number and far_off == failures.total()
                if is_hopeless and (far_off == TRIALS or wasted >= request.budget):
                    raise RefusedError(_out_of_reach(request, wasted))
                if wasted >= _PATIENCE * request.budget:
                    raise RefusedError(_gave_up(request, number + 1, failures))
                continue
            number, wasted, failures = number + 1, 0, Counter()
            source = f"seed {request.seed}, puzzle {number}"
            yield Made(made.puzzle.with_source(source), made.grid, made.is_minimal)
            if number == request.count:
                return


def is_doubtful(made: Made, request: Request) -> bool:
    """Whether givens were removed as far as the budget allowed, with no proof of minimality."""
    return not (made.is_minimal or request.unsolvable or request.givens is not None)


def _without_repeats(tried: Iterator[Attempt]) -> Iterator[Attempt]:
    seen: set[int] = set()
    for attempt in tried:
        if attempt.made:
            puzzle = attempt.made.puzzle
            key = hash((puzzle.givens, *(str(rule) for rule in puzzle.board.extra_rules)))
            if key in seen:
                attempt = Attempt(attempt.steps, None, "most repeated an earlier puzzle")
            seen.add(key)
        yield attempt


def _all_attempts(request: Request) -> Generator[Attempt, None, None]:
    if request.jobs == 1:
        for numbers in _batches(request):
            yield from attempts(request, numbers)
        return
    from sudokulab.solving.tasks import map_in_workers

    work = partial(_in_worker, request)
    with closing(map_in_workers(work, _batches(request), request.jobs, _lost)) as batches:
        for outcome in chain.from_iterable(batches):
            if isinstance(outcome, SudokulabError):
                raise outcome
            yield outcome


def _batches(request: Request) -> Iterator[range]:
    start, size = 0, _LANES_FIRST if request.in_lanes else 1
    while True:
        yield range(start, start + size)
        start += size
        if request.in_lanes:
            size = min(2 * size, _LANES_MOST)


def _in_worker(request: Request, numbers: range) -> list[Attempt | SudokulabError]:
    """An error keeps its place, so that it is raised only where one process would raise it."""
    outcomes: list[Attempt | SudokulabError] = []
    try:
        outcomes.extend(attempts(request, numbers))
    except SudokulabError as error:
        outcomes.append(error)
    return outcomes


def _lost(numbers: range, error: Exception) -> list[Attempt | SudokulabError]:
    return [SudokulabError(describe(error))]


def _out_of_reach(request: Request, steps: int) -> str:
    is_spent = steps >= request.budget
    budget = f", or a budget above {request.budget // MILLION}" if is_spent else ""
    return (
        f"{request.givens:,} givens are out of reach: removing givens from a full {request.board} "
        f"left more than {request.reach:,} in every trial. Leave the number open to see how many "
        f"it takes, and ask for about that many{budget}."
    )


def _gave_up(request: Request, number: int, failures: Counter[str]) -> str:
    ((failure, _),) = failures.most_common(1)
    ways = [f"a budget above {request.budget // MILLION}"]
    if request.givens is not None and failure == "most needed more givens":
        ways.append(f"more givens than {request.givens}")
    elif request.minimal and (request.level or failure == "most ran out of steps"):
        ways.append("not asking for minimal puzzles")
    return (
        f"Puzzle {number} was not found in {failures.total():,} attempts: {failure}. "
        f"There may be none. If there is one, {' or '.join(ways)} may find it."
    )
