"""Spreading independent runs over the cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import numpy as np

from tourney.domain.arrays import Floats

Trial = Callable[[int], Sequence[float]]  # from a run's number to its figures; it must pickle
Progress = Callable[[float], None]  # told the share of the runs that is done; it may raise to stop the work

_BATCHES = 50
_WORTH_A_PROCESS = 20  # runs
_THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_trials(
    jobs: Sequence[tuple[Trial, int]], workers: int | None = None, progress: Progress | None = None
) -> list[Floats]:
    """For each trial and number of runs, a row a run. One worker starts no process; None uses every core."""
    owners, trials, batches = [], [], []
    for job, (trial, runs) in enumerate(jobs):
        step = min(-(-runs // _BATCHES), 100)
        for start in range(0, runs, step):
            owners.append(job)
            trials.append(trial)
            batches.append(range(start, min(start + step, runs)))
    total, finished = sum(runs for _, runs in jobs), 0
    workers = min(workers or cores(), total // _WORTH_A_PROCESS)
    done: list[list[Floats]] = [[] for _ in jobs]
    with _mapper(workers) as mapped:
        for job, figures in zip(owners, mapped(_run_batch, trials, batches), strict=True):
            done[job].append(figures)
            finished += len(figures)
            if progress is not None:
                progress(finished / total)
    return [np.concatenate(parts) for parts in done]


def _run_batch(trial: Trial, numbers: range) -> Floats:
    return np.array([trial(number) for number in numbers], np.float64)


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _mapper(workers: int) -> Iterator[Callable[..., Iterator[Floats]]]:
    if workers <= 1:
        yield map
        return
    # Each worker has a core to itself; threads of its own for linear algebra would only fight the others.
    limits = [name for name in _THREAD_LIMITS if name not in os.environ]
    os.environ.update(dict.fromkeys(limits, "1"))
    workers = min(workers, 61) if os.name == "nt" else workers  # Windows cannot wait for more.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _leave_interrupts_to_parent)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
        for name in limits:
            del os.environ[name]
