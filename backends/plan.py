"""What `auto` does: which backends to try, in which order, and for how long.

Every function here is pure, and every threshold of `auto` stands here, also those of the options of
`pysat` whose value is `auto`. `python benchmarks/thresholds.py` measures both sides of each.
"""

from math import inf
from typing import NamedTuple

from sudokulab.core.board import Board
from sudokulab.core.puzzle import Puzzle
from sudokulab.core.wording import duration
from sudokulab.encodings.model import lower

# Loading Numba and simd takes as long as PySAT needs for 2,000 easy puzzles, or 250 hard ones.
SIMD_PAYS_FROM = 1000
# A batch is checked at its end. With more solutions for each puzzle, that would overrun a timeout.
MOST_BATCH_SOLUTIONS = 10_000
# Backtracking has nothing to load, and loading PySAT and a board takes about this many seconds.
QUICK_TRY = 0.05
# MiniCard takes at-most-one constraints whole, so its formula is far quicker to build and load.
# It has this many seconds, which is as long as loading Numba and cp takes.
MINICARD_TRY = 0.5
# Loading Numba and cp takes as long as cp saves on this many variants, against MiniCard.
CP_PAYS_FROM = 30
# cp is quicker than CaDiCaL on nearly every variant. After so many seconds CaDiCaL has its turn.
CP_TRY = 10.0
# Up to this side cp is the better choice for a variant.
CP_SIDE = 16
# A single puzzle or an analysis with a shorter time limit skips cp, which may need compiling first.
SHORTEST_CP_LIMIT = 30.0
# An analysis that pysat has not ended in this many seconds is hard enough to repay loading cp.
ANALYSIS_TRY = 1.0
# From this limit on, a clause for each solution costs more than loading a backend that needs none.
MANY_SOLUTIONS = 1000
# Most searches end within this many seconds whatever their limit, and so need not load Numba.
TRY_BEFORE_COUNTING = 0.25
# Up to this side a whole formula is small, and worth keeping loaded. Above it, reducing pays.
SMALL_SIDE = 9
# A sum over more cells than this needs narrowed domains, or its clauses outweigh all the rest.
LONGEST_UNREDUCED_RULE = 20
# Up to this side clause learning fills any board before Numba has loaded.
LARGE_SIDE = 25
# Above this share of givens, singles do most of the work.
DENSE = 0.6
# With fewer blanks than this after singles, clause learning is quick.
MANY_BLANKS = 450
# Seconds that pysat has alone on a giant that looks easy, which saves starting a second worker.
HEAD_START = 3.0

_MINICARD = "pysat:solver=minicard,amo=native"


class Job(NamedTuple):
    """What is known when a puzzle's turn comes."""

    puzzle: Puzzle
    limit: int = 2
    seconds: float = inf
    waiting: int = 1  # classic 9x9 puzzles that have been read and that this run has to solve
    is_alone: bool = False  # whether the input is known to hold no other entry
    loaded: frozenset[str] = frozenset()  # the backends that this run has already started
    general: str = "pysat"  # the SPEC of pysat, with any options that the user gave to `auto`
    seed: int | None = None
    boards: int = 0  # variant boards that this process has met, in any call
    is_repeat: bool = False  # whether the last puzzle had this board, which pysat then keeps loaded


class Step(NamedTuple):
    """A backend, and the seconds that it may take. Without a `budget` it has all that are left.

    It starts once the steps before it have ended without an answer, or with `beside` after that
    many seconds at the latest. The first answer ends them all.
    """

    spec: str
    budget: float | None = None
    beside: float | None = None
    needs_solutions: bool = False  # Whether it is skipped unless the step before it found some.

    def __str__(self) -> str:
        budget = f" for {duration(self.budget)}" if self.budget else ""
        delay = f" after {duration(self.beside)}" if self.beside else ""
        beside = "" if self.beside is None else " beside it"
        condition = " if there are solutions" if self.needs_solutions else ""
        return f"{self.spec}{budget}{beside}{delay}{condition}"


def plan(job: Job) -> list[Step]:
    """The steps that answer this puzzle soonest, start-up included. The last refuses nothing."""
    board, general = job.puzzle.board, Step(job.general)
    simd_pays = job.waiting >= SIMD_PAYS_FROM or "simd" in job.loaded
    if board.is_classic_9x9 and simd_pays and job.limit <= MOST_BATCH_SOLUTIONS:
        return [Step("simd"), general]
    has_options = job.general != "pysat"
    suits_cp = not board.is_classic and board.side <= CP_SIDE and not has_options
    is_cp_due = job.boards >= CP_PAYS_FROM
    may_load_cp = is_cp_due or job.seconds >= SHORTEST_CP_LIMIT
    if job.limit >= MANY_SOLUTIONS and board.side <= LARGE_SIDE and not has_options:
        first = job.general if board.is_classic else _MINICARD
        counter = Step(counters_for(board)[0], needs_solutions=not (suits_cp and may_load_cp))
        return [Step(first, min(TRY_BEFORE_COUNTING, job.seconds / 4)), counter, general]
    is_small = board.side <= SMALL_SIDE and not has_options
    cp = Step("cp", min(CP_TRY, job.seconds / 2))
    if (suits_cp or is_small) and is_cp_due and not job.is_repeat:
        return [cp, general]
    quick_try = Step(_MINICARD if is_small else job.general, min(MINICARD_TRY, job.seconds / 4))
    if suits_cp and may_load_cp:
        return [quick_try, cp, general]
    if suits_cp and is_small:
        return [quick_try, general]
    if board.is_classic_9x9 and job.is_alone and job.seconds >= 10 * QUICK_TRY:
        return [Step("backtracking", QUICK_TRY), general]
    if board.side > LARGE_SIDE and board.has_only_units:
        # Half-filled giants are out of clause learning's reach, and beliefs seldom proves anything.
        delay = 0 if _looks_hard(job.puzzle) else min(HEAD_START, job.seconds / 2)
        beliefs = "beliefs" if job.seed is None else f"beliefs:seed={job.seed}"
        return [general, Step(beliefs, beside=delay)]
    return [general]


def plan_for_question(board: Board, seconds: float, spent: float, timeout: float) -> list[Step]:
    """The steps for one of the many questions of an analysis, which has `spent` of its `timeout`.

    pysat keeps the board loaded, which suits easy questions. cp takes over if they prove hard.
    """
    general, cp = Step("pysat"), Step("cp", min(CP_TRY, seconds))
    if board.side > CP_SIDE or timeout < SHORTEST_CP_LIMIT:
        return [general]
    if spent >= ANALYSIS_TRY:
        return [cp, general]
    return [general] if seconds <= ANALYSIS_TRY else [Step("pysat", ANALYSIS_TRY), cp, general]


def counters_for(board: Board) -> list[str]:
    """The backends that count without keeping the grids, the quickest first."""
    return ["simd", "cp"] if board.is_classic_9x9 else ["cp"]


def automatic_reduce(board: Board) -> bool | str:
    """The value of `reduce=auto` for CNF."""
    if not board.is_classic:
        return "rules"
    return "singles" if board.side > SMALL_SIDE else False


def is_worth_keeping_loaded(board: Board) -> bool:
    """Whether to load a variant's whole board once, when two puzzles in a row share it."""
    longest = max((len(cells) for _, cells in board.scopes), default=0)
    return board.side <= SMALL_SIDE and longest <= LONGEST_UNREDUCED_RULE


def needs_pattern(puzzle: Puzzle) -> bool:
    """The value of `phases=auto`: CaDiCaL cannot fill a nearly empty giant without a hint."""
    return puzzle.board.side > LARGE_SIDE and len(puzzle.given_cells) <= puzzle.board.side


def _looks_hard(puzzle: Puzzle) -> bool:
    """Whether singles leave many blanks, and none without a candidate."""
    if len(puzzle.given_cells) > DENSE * len(puzzle.givens):
        return False
    model = lower(puzzle, "singles")
    return sum(map(bool, model.open_masks)) == model.fixed.count(0) >= MANY_BLANKS
