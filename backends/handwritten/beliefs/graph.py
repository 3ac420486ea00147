"""Build the factor graph for belief propagation from the candidates that a puzzle leaves open.

An *option* is a digit in a cell. A *constraint* wants exactly one of some options: those of a cell,
or those of one digit in a unit. The constraints of the regions are *hubs*, and all others are
*spokes*. A spoke meets a hub in a *node*: an option if the spoke is a cell, and else a *segment*,
which says that the digit is in the cells that the two units share.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int32]
Keys = NDArray[np.int64]


class Graph(NamedTuple):
    """The graph as flat arrays. The nodes are the options, then the segments, then one for padding.

    Options and segments are sorted by hub, and the hubs come before the spokes. The list for
    constraint `i` is the slice of an array from `starts[i]` to `starts[i + 1]`.
    """

    cells: Numbers  # of each option
    digits: Numbers
    constraints: Numbers  # of each option: its hub, its cell, and its other units, or -1
    segments: Numbers  # of each option: one for each of those other units, or the padding
    member_starts: Numbers
    members: Numbers  # each constraint's options
    segment_starts: Numbers  # each hub's segments, by their numbers as nodes
    node_starts: Numbers
    nodes: Numbers  # each spoke's nodes


class Names(NamedTuple):
    """Sorted keys that identify each node and constraint, and stay the same in a rebuilt graph."""

    nodes: Keys
    constraints: Keys


def build(cells: Numbers, digits: Numbers, units_of: Numbers, side: int) -> tuple[Graph, Names]:
    """The graph of these options. `units_of` has each cell's hub first, and -1 as padding."""
    hub_count = (int(units_of[:, 0].max()) + 1) * side
    unit_count = (int(units_of.max()) + 1) * side
    keys = units_of[cells].astype(np.int64) * side + (digits - 1)[:, None]
    order = np.lexsort((cells, keys[:, 0]))
    cells, digits, keys = cells[order], digits[order], keys[order]
    keys = np.column_stack([keys[:, 0], unit_count + cells, keys[:, 1:]])
    is_real = keys >= 0
    constraint_keys, numbers = np.unique(keys[is_real], return_inverse=True)
    constraints = np.full(keys.shape, -1)
    constraints[is_real] = numbers
    hubs = int(np.searchsorted(constraint_keys, hub_count))

    size = unit_count + len(units_of)  # A node's key is made of its hub's and its spoke's.
    meetings = keys[:, :1] * size + keys[:, 1:]
    segment_keys, numbers = np.unique(meetings[:, 1:][is_real[:, 2:]], return_inverse=True)
    segments = np.full(keys[:, 2:].shape, len(cells) + len(segment_keys))
    segments[is_real[:, 2:]] = len(cells) + numbers
    node_keys = np.concatenate([meetings[:, 0], segment_keys + hub_count * size])
    segment_hubs = np.searchsorted(constraint_keys, segment_keys // size)
    spokes = np.searchsorted(constraint_keys, node_keys % size) - hubs

    arrays = (
        *(cells, digits, constraints, segments),
        *_grouped(constraints[is_real], np.nonzero(is_real)[0]),
        len(cells) + np.searchsorted(segment_hubs, np.arange(hubs + 1)),
        *_grouped(spokes, np.arange(len(spokes))),
    )
    graph = Graph(*(np.ascontiguousarray(array, np.int32) for array in arrays))
    return graph, Names(node_keys, constraint_keys)


def _grouped(groups: Keys, items: Keys) -> tuple[Keys, Keys]:
    """Sort the items by group. Returns where each group starts, and the sorted items."""
    return np.r_[0, np.cumsum(np.bincount(groups))], items[np.argsort(groups, kind="stable")]
