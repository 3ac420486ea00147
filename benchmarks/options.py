"""What `reduce`, `implied` and `translation` each do to the hard killers, varied one at a time."""

import sudokulab as sl

import timing

BASE = {"reduce": "true", "implied": "true", "translation": "support"}
CHANGES = [
    {},
    *({"reduce": level} for level in ("false", "singles", "propagate")),
    *({"implied": level} for level in ("false", "short")),
    {"translation": "compact"},
    {"reduce": "propagate", "implied": "short", "translation": "compact"},
]

if __name__ == "__main__":
    folder = timing.parser(__doc__).parse_args().corpus / "variants" / "hard_killers"
    backends = [sl.backends.create("pysat", **BASE | change) for change in CHANGES]
    runs = sl.compare(timing.sample(folder, 14), backends, seeds=1, timeout=10)
    for name, own in runs.groupby("backend"):
        solved = (own["status"] == "unique").sum()
        clauses, conflicts, cpu = (own[key].median() for key in ("constraints", "conflicts", "cpu"))
        print(f"| {name} | {solved} | {clauses:,.0f} | {conflicts:,.0f} | {timing.duration(cpu)} |")
