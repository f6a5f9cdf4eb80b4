"""Every speed benchmark in one run, and accuracy too if a folder of data sets is named."""

import ast
import os
import subprocess
import sys
from pathlib import Path

ONE_CORE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")


def run(name: str, *arguments: str) -> None:
    """In a process of its own, because the memory that one benchmark leaves behind can slow the next."""
    script = Path(__file__).with_name(f"{name}.py")
    print(f"\n## {ast.get_docstring(ast.parse(script.read_bytes())).splitlines()[0]}\n", flush=True)
    subprocess.run([sys.executable, script, *arguments], check=True, env=os.environ | ONE_CORE)


if __name__ == "__main__":
    for name in ("matching", "reading", "papers", "live", "library", "commands", "studio"):
        run(name)
    if len(sys.argv) > 1:
        run("accuracy", sys.argv[1])
