import threading
from itertools import count, islice

from sudokulab.solving.scheduler import in_order


def test_answers_keep_their_order_whichever_ends_first():
    second_is_done = threading.Event()

    def work(item):
        if item == 0:
            assert second_is_done.wait(30)
        second_is_done.set()
        return item * 10

    assert list(in_order(work, range(5), 2, lambda: None)) == [0, 10, 20, 30, 40]


def test_it_reads_only_a_little_ahead_and_cancels_what_is_running():
    source, cancelled = count(), threading.Event()
    answers = in_order(
        lambda number: number == 0 or cancelled.wait(30), source, 2, cancelled.set, ahead=3
    )
    assert list(islice(answers, 1)) == [True]
    answers.close()
    assert (cancelled.is_set(), next(source) <= 7) == (True, True)
