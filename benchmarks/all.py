"""Every speed benchmark in one run, and accuracy too if a folder of data sets is named."""

import os
import sys

# One core for all, before numpy is loaded.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", NUMBA_NUM_THREADS="1")

import accuracy
import commands
import library
import live
import matching
import papers
import reading
import studio
from sizes import show_both
from timing import show

if __name__ == "__main__":
    for module in (matching, reading, papers, live):
        print(f"\n### {module.__doc__.splitlines()[0]}\n")
        show(module.run())
    for module in (library, commands, studio):
        print(f"\n### {module.__doc__.splitlines()[0]}\n")
        show_both(module.measure)
    if len(sys.argv) > 1:
        accuracy.main(sys.argv[1])
