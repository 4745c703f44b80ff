"""Ours against the best peer: interleaved, best of three or more, with the results checked equal."""

import argparse
import importlib
import multiprocessing
import pkgutil
import time
from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks import races
from benchmarks.measuring import chosen, duration, megabytes, print_heading, print_row, reset_peak
from benchmarks.race import Race

ROUNDS = 3
QUICK_ROUNDS = 9  # while all of them take under LONG_SECONDS, since short runs are the noisiest
LONG_SECONDS = 10  # a run this long is not repeated


def every_race() -> dict[str, Race]:
    modules = (
        importlib.import_module(f"benchmarks.races.{each.name}")
        for each in pkgutil.iter_modules(races.__path__)
    )
    return {race.name: race for module in modules for race in module.RACES}


def _measure(work: Callable[[], Any], threads: int | None) -> tuple[float, float, Any]:
    with threadpool_limits(threads):
        before = megabytes("VmRSS")
        reset_peak()
        began = time.perf_counter()
        result = work()
        return time.perf_counter() - began, megabytes("VmHWM") - before, result


def _run(name: str) -> None:
    race = every_race()[name]
    contest = race.prepare()
    ours = contest.ours()  # compiles and imports
    # A thread pool can lose to one thread, so each peer gets its better setting.
    runners = {("ours", None): contest.ours} | {
        (peer, n): work for peer, work in contest.peers.items() for n in (None, 1)
    }
    seconds: dict[tuple[str, int | None], float] = {}
    memory: dict[str, float] = {}
    is_equal = True
    began = time.perf_counter()
    for turn in range(QUICK_ROUNDS):
        if turn >= ROUNDS and time.perf_counter() - began > LONG_SECONDS:
            break
        for (who, threads), work in runners.items():
            if seconds.get((who, threads), 0) < LONG_SECONDS:
                taken, peak, result = _measure(work, threads)
                seconds[who, threads] = min(taken, seconds.get((who, threads), taken))
                memory[who] = max(peak, memory.get(who, 0))
                is_equal &= who == "ours" or bool(contest.same(ours, result))
    mine = seconds.pop(("ours", None))
    (peer, _threads), best = min(seconds.items(), key=lambda item: item[1])
    ratio = (
        f"{best / mine:.{1 + (best < mine)}f}x"
        if best / mine >= race.target
        else f"**{best / mine:.2f}x, missed**"
    )
    used = f"{memory['ours']:.0f} / {memory[peer]:.0f}"
    print_row(
        name,
        duration(mine),
        peer,
        duration(best),
        ratio if is_equal else "**results differ**",
        f"{race.target:.2g}x",
        used,
    )


def main(options: argparse.Namespace) -> None:
    print_heading("Work", "Ours", "Best peer", "Its time", "Ratio", "Target", "Extra MB, ours / peer")
    for name in chosen(every_race(), options.names):
        process = multiprocessing.get_context("spawn").Process(target=_run, args=(name,))
        process.start()
        process.join()
