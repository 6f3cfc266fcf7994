"""Compares --model fast with finer models, and fails if their mean difference is too large."""

import argparse
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

from .inputs import fat_tree, job, mixed_jobs, sites, star, star_with_disks, workload
from .runner import DEFAULT_PROGRAM, Input, Preset, simulate
from .tables import print_table_head, print_table_row

LIMITS = {"mean_task_time_s": 0.01, "makespan_s": 0.03}
# Without heartbeats, waiting for one cannot hide an error in the network.
AT_ONCE = ("--set", "heartbeat=0")


@dataclass(frozen=True)
class Case:
    name: str
    platform: Input
    workload: str
    options: tuple[str, ...] = ()
    reference: tuple[str, ...] = ("--model", "exact")


def sort(maps: int, reduces: int, split: str, written: float = 0, skew: float = 0) -> str:
    """A job that does almost nothing but move data."""
    return workload(job(maps, reduces, split, "1Mf", "1Mf", reduce_ratio=written, skew=skew))


CASES = [
    Case("Compute-bound", star(60), workload(job(1200, 60))),
    Case("Short flows (2 kB)", star(80), sort(800, 160, "32kB"), AT_ONCE),
    Case("Short flows (100 kB)", star(80), sort(800, 160, "2MB"), AT_ONCE),
    Case("Long flows (1 GB)", star(80), sort(400, 120, "25GB")),
    Case("Few reduces", star(300), sort(1500, 30, "64MiB")),
    Case("Skewed reduces", star(80), sort(800, 120, "64MiB", skew=0.7), AT_ONCE),
    Case("Sort with writes", star(80), sort(800, 120, "128MiB", written=1)),
    Case("Writes only", star(150), sort(1500, 0, "500MB"), AT_ONCE),
    Case("Four sites, long flows", sites(4, 20), sort(800, 120, "256MiB", written=0.5)),
    Case("Four sites, short flows", sites(4, 20), sort(800, 160, "2MB"), AT_ONCE),
    Case("Fat tree", fat_tree(10, 8, 2), sort(800, 120, "64MiB", written=0.5)),
    Case("Disks", star_with_disks(60), sort(600, 100, "64MiB", written=1)),
    Case("Mixed sizes", star(80), workload(*mixed_jobs(120, 1), gap_s=0.5), AT_ONCE),
    Case("Mixed sizes, four sites", sites(4, 15), workload(*mixed_jobs(80, 2), gap_s=2), AT_ONCE),
]


def pooled(name: str, platform: Input, maps: int, reduces: int, split: str, work: str) -> Case:
    """Too large for the exact model. The work is about the least with which fetches are pooled."""
    sorting = workload(job(maps, reduces, split, "1Mf", work))
    options = (*AT_ONCE, "--set", "map-speed=1Gf")
    return Case(f"Pooled: {name}", platform, sorting, options, ("--set", "pooling=false"))


def racks(count: int, racks_per_site: int) -> Preset:
    shape = (f"sites={count}", f"racks-per-site={racks_per_site}")
    return Preset("platform", "geo", (*shape, "cores=2", "host-bandwidth=1Gbps"))


CASES += [
    pooled("a star", star(400), 1600, 800, "64MiB", "41Gf"),
    pooled("three sites", racks(3, 8), 2000, 300, "16MiB", "600Gf"),
    pooled("short flows", star(400), 1600, 400, "32kB", "350Mf"),
    pooled("30 racks", racks(1, 30), 2400, 400, "64MiB", "320Gf"),
    pooled("three sites, short flows", racks(3, 8), 2000, 300, "100kB", "500Gf"),
]

# The control: the reference again, on hosts that map a millionth faster.
NUDGE = ("--set", "map-speed=1.000001Gf")


@cache
def _summary(program: Path, case: Case, seed: int, variant: tuple[str, ...]) -> Any:
    options = [*case.options, "--seed", str(seed), *variant]
    return simulate(program, case.platform, case.workload, options).summary


def relative_errors(program: Path, case: Case, seed: int, variant: list[str]) -> dict[str, float]:
    reference = _summary(program, case, seed, case.reference)
    other = _summary(program, case, seed, tuple(variant))
    return {key: other[key] / reference[key] - 1 for key in LIMITS}


def compare(program: Path, case: Case, seeds: int) -> bool:
    fast, nudged = (
        [relative_errors(program, case, seed, variant) for seed in range(1, seeds + 1)]
        for variant in (["--model", "fast"], [*case.reference, *NUDGE])
    )
    means = {key: mean(errors[key] for errors in fast) for key in LIMITS}
    cells = []
    for key in LIMITS:
        cells.append(f"{means[key]:+.2%}")
        cells += [f"{max(abs(errors[key]) for errors in runs):.2%}" for runs in (fast, nudged)]
    print_table_row(case.name, *cells)
    return all(abs(means[key]) <= limit for key, limit in LIMITS.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run the cases whose names hold this")
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    spread = ("worst", "control")
    print_table_head("Case", "Task time: mean", *spread, "Makespan: mean", *spread)
    chosen = [case for case in CASES if arguments.only.lower() in case.name.lower()]
    within = [compare(arguments.program, case, arguments.seeds) for case in chosen]
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(main())
