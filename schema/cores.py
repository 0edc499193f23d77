"""How much of this machine the program takes."""

import os


def cores(most: int | None = None) -> int:
    """`OMP_NUM_THREADS`, or else those that this process may use, up to `most`."""
    usable = os.process_cpu_count() or 1
    return int(os.environ.get("OMP_NUM_THREADS") or min(usable, most or usable))
