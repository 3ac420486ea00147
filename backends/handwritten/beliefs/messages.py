"""Belief propagation on the graph of `graph.py`, for eight states at once: one in each lane.

`inward[node]` is the message from the node's spoke to its hub, as the odds that the node is true.
It is 0 for an option that is ruled out, and stays 0. `outward` is the message the other way.
"""

import numpy as np

from sudokulab.backends.handwritten.beliefs.floats import (
    exponent,
    if_positive,
    load,
    mantissa,
    maximum,
    minimum,
    splat,
    sqrt,
    store,
)
from sudokulab.backends.handwritten.beliefs.graph import Graph
from sudokulab.backends.handwritten.vectors import Array, Vector, inlined

# The share of the incoming message that is left out of the reply. Plain belief propagation leaves
# out all of it, and grows overconfident on a graph with so many short cycles.
STRENGTH = 0.88
_SLACK = 1.001  # keeps the difference of two nearly equal sums above 0
_TINY = 1e-36

# The rows of `summary`. TOTALS and OVERLAPS are products that would overflow a float, so each takes
# two rows: an exponent of 2 and a mantissa.
TOTALS, OVERLAPS, LIKELIEST, PROBABILITY, SUMMARY_ROWS = 0, 2, 4, 5, 6


def read_summary(summary: Array) -> list[tuple[float, int, float]]:
    """Each lane's Bethe entropy, its likeliest option, and that option's probability."""
    rows = summary.astype(np.float64)
    totals, overlaps = (rows[row] + np.log2(rows[row + 1]) for row in (TOTALS, OVERLAPS))
    entropies = ((totals - overlaps / STRENGTH) * np.log(2)).tolist()
    likeliest = rows[LIKELIEST].astype(int).tolist()
    return list(zip(entropies, likeliest, rows[PROBABILITY].tolist(), strict=True))


@inlined
def believe(graph: Graph, inward: Array, outward: Array, summary: Array, sweeps: int) -> None:
    """Update all messages `sweeps` times, and then fill in the summary."""
    largest = np.float32(10.0 ** (32 / (graph.segments.shape[1] + 2)))  # Products stay finite.
    for _ in range(sweeps):
        for hub in range(len(graph.segment_starts) - 1):
            _to_spokes(graph, hub, inward, outward, _weigh(graph, hub, inward, outward))
        for spoke in range(len(graph.node_starts) - 1):
            _to_hubs(graph, spoke, inward, outward, largest)
    _sum_up(graph, inward, outward, summary)


@inlined
def _weigh(graph: Graph, hub: int, inward: Array, weights: Array) -> Vector:
    """Store the weights of a hub's nodes, and return the total of its options.

    An option's weight is the product of its messages, and a segment's is the sum of its options'.
    """
    total = splat(0.0)
    for segment in range(graph.segment_starts[hub], graph.segment_starts[hub + 1]):
        store(weights, segment, total)
    for option in range(graph.member_starts[hub], graph.member_starts[hub + 1]):
        weight = load(inward, option)
        for column in range(graph.segments.shape[1]):
            weight = weight * load(inward, graph.segments[option, column])
        for column in range(graph.segments.shape[1]):
            segment = graph.segments[option, column]
            store(weights, segment, load(weights, segment) + weight)
        store(weights, option, weight)
        total = total + weight
    return total


@inlined
def _to_spokes(graph: Graph, hub: int, inward: Array, outward: Array, total: Vector) -> None:
    """Turn the hub's weights into messages: a node's own weight against that of the others."""
    whole = total * splat(_SLACK)
    for starts in (graph.member_starts, graph.segment_starts):
        for node in range(starts[hub], starts[hub + 1]):
            weight = load(outward, node)
            others = load(inward, node) * (whole - splat(STRENGTH) * weight)
            store(outward, node, weight / maximum(others, splat(_TINY)))


@inlined
def _to_hubs(graph: Graph, spoke: int, inward: Array, outward: Array, largest: np.float32) -> None:
    """Update a spoke's messages. A geometric mean with the old ones damps oscillation."""
    whole = _incoming(graph, spoke, outward) * splat(_SLACK)
    for place in range(graph.node_starts[spoke], graph.node_starts[spoke + 1]):
        node = graph.nodes[place]
        others = whole - splat(STRENGTH) * load(outward, node)
        others = minimum(maximum(others, splat(1 / largest)), splat(largest))
        store(inward, node, sqrt(load(inward, node) / others))


@inlined
def _incoming(graph: Graph, spoke: int, outward: Array) -> Vector:
    total = splat(0.0)
    for place in range(graph.node_starts[spoke], graph.node_starts[spoke + 1]):
        total = total + load(outward, graph.nodes[place])
    return total


@inlined
def _sum_up(graph: Graph, inward: Array, outward: Array, summary: Array) -> None:
    """Fill in the summary: the likeliest option, and the two products of the Bethe entropy."""
    one, best, likeliest = splat(1.0), splat(0.0), splat(-1.0)
    for product in (TOTALS, OVERLAPS):
        store(summary, product, splat(0.0))
        store(summary, product + 1, one)
    for hub in range(len(graph.segment_starts) - 1):
        total = _weigh(graph, hub, inward, outward)
        _multiply(summary, TOTALS, total)
        share = one / maximum(total, splat(_TINY))
        for option in range(graph.member_starts[hub], graph.member_starts[hub + 1]):
            probability = load(outward, option) * share
            likeliest = if_positive(probability - best, splat(option), likeliest)
            best = maximum(probability, best)
        _to_spokes(graph, hub, inward, outward, total)
    for spoke in range(len(graph.node_starts) - 1):
        _multiply(summary, TOTALS, _incoming(graph, spoke, outward))
        overlap = one
        for place in range(graph.node_starts[spoke], graph.node_starts[spoke + 1]):
            node = graph.nodes[place]
            overlap = overlap * (one + splat(STRENGTH) * load(inward, node) * load(outward, node))
        _multiply(summary, OVERLAPS, overlap)
    store(summary, LIKELIEST, likeliest)
    store(summary, PROBABILITY, best)


@inlined
def _multiply(summary: Array, product: int, factor: Vector) -> None:
    """Multiply a product by a factor. The factor 0 is skipped: it marks a satisfied constraint."""
    value = load(summary, product + 1) * if_positive(factor - splat(_TINY), factor, splat(1.0))
    store(summary, product, load(summary, product) + exponent(value))
    store(summary, product + 1, mantissa(value))
