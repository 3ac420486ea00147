"""Compare backends: plan the runs, make them, store them, and report on them.

plan, fingerprint              decide what to run, and identify the user's own code
runs, bench, cluster           make the runs, on this machine or on a Dask cluster
study, store, combine          hold the results, store them in a folder, and merge folders
sample, statistics             pair the runs, and compute means, intervals and tests
analysis, verdict              rank the backends, and say which one wins
report, tables, figures        write the HTML report, its tables and its figures
plots, sweep, looks            draw each figure
fields                         give the puzzles' own numbers, for the frame and the sweep
frame                          offer all of this from Python, as a pandas frame
"""
