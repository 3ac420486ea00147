"""Compare backends: plan the runs, make them, store them, and report on them.

plan, runs, bench, cluster    what to run, and running it
study, store, combine         the rows, their folder, and several folders as one
sample, statistics, analysis  what the rows amount to
report, plots, sweep, tables  how that is shown; `frame` offers it all from Python
"""
