"""Decide which backend wins a ranking, and say so in a few sentences.

A verdict answers two questions separately: which backend is cheaper on the typical puzzle, and
which has the lowest total cost. A backend that is usually quick but sometimes stuck can win the
first and lose the second.
"""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import NamedTuple

from sudokulab.comparison import statistics
from sudokulab.comparison.statistics import Floats, Score
from sudokulab.core.wording import plural


class Verdict(NamedTuple):
    """The conclusion as text, and the best backends on the typical puzzle and on the total.

    Each list holds the winner alone, or the leader and the backends that the data cannot tell from
    it. A list is empty if its question was not tested.
    """

    text: str
    typical: Sequence[str] = ()
    total: Sequence[str] = ()


def judge(
    labels: Sequence[str],
    means: Floats,
    scores: Mapping[str, Score],
    ceiling: float,
    mean_name: str,
) -> Verdict:
    """The verdict on two or more backends. `means` has a row of costs by puzzle for each label."""
    puzzles, is_bounded = means.shape[1], isfinite(ceiling)
    typical = [labels[place] for place in statistics.typical_contenders(means)]
    places = statistics.total_contenders(means, ceiling) if is_bounded else []
    total = [labels[place] for place in places]
    lowest = f"{labels[means.mean(axis=1).argmin()]} has the lowest {mean_name}"
    if not statistics.can_tell(puzzles, len(labels)):
        text = f"{lowest}, but with so few distinct puzzles the data cannot tell."
    else:
        on_typical = _on_typical(typical, dict(zip(labels, means, strict=True)), scores)
        if not is_bounded:
            on_total = f"On the total, {lowest}, but a counter has no bound, so that is untested."
        elif rivals := total[1:]:
            doubt = f"{_cannot_tell(rivals, len(labels))} without more puzzles or a lower timeout"
            on_total = f"On the total, {lowest}, but {doubt}."
        else:
            on_total = _total_win(total[0], {label: scores[label].mean for label in labels})
        text = f"{on_typical} {on_total}"
    share = f"{100 * statistics.missable_share(puzzles):.2g}%"
    missed = (
        f"{plural(puzzles, 'puzzle')} can miss timeouts that occur on up to {share} of puzzles."
    )
    return Verdict(f"{text} A sample of {missed}", typical, total)


def _on_typical(
    contenders: Sequence[str], means: Mapping[str, Floats], scores: Mapping[str, Score]
) -> str:
    leader, *rivals = contenders
    if rivals:
        return f"On the typical puzzle, {leader} leads, but {_cannot_tell(rivals, len(means))}."
    ratios = {
        label: statistics.median_ratio(costs, means[leader])
        for label, costs in means.items()
        if label != leader
    }
    second = min(ratios, key=ratios.__getitem__)
    text = f"{leader} wins on the typical puzzle"
    # The ratio to an unsolved run would measure the penalty, and not the backend.
    if isfinite(ratios[second]) and isfinite(scores[second].median):
        text += f", by a factor of {_factor(ratios[second])} over {second}"
    if unsolved := scores[leader].runs - scores[leader].solved:
        text += f", but left {plural(unsolved, 'run')} unsolved"
    return f"{text}."


def _total_win(winner: str, means: Mapping[str, float]) -> str:
    second = min((label for label in means if label != winner), key=means.__getitem__)
    if not means[winner]:
        return f"{winner} wins on the total."
    factor = _factor(means[second] / means[winner])
    return f"{winner} wins on the total, by a factor of {factor} in PAR-2 over {second}."


def _cannot_tell(rivals: Sequence[str], backends: int) -> str:
    names = "the others" if 1 < len(rivals) == backends - 1 else " or ".join(rivals)
    return f"the data cannot tell it from {names}"


def _factor(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio < 10 else f"{ratio:,.0f}"
