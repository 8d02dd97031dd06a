"""The textbook SIFT recogniser in ../shared, which speeds are measured against."""

import runpy
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.decks import SHARED
from recognition.types import Image


def baseline(refs: Path) -> Callable[[Image], list[dict]]:
    return runpy.run_path(str(SHARED / "baseline" / "sift.py"))["Baseline"](refs).identify


def cpu_ms(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)
