"""Times the benchmark cases, and prints a table of CPU time, memory and the gain over SimGrid.

Cases on public data need SLOTSIM_SAMPLES to name the folder that holds it.
"""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .inputs import job, star, workload
from .runner import DEFAULT_PROGRAM, Input, Measurement, Preset, measure, simulate
from .tables import print_table_head, print_table_row

LONG_RUN_S = 30  # such a run is not repeated
SAMPLES = Path(os.environ.get("SLOTSIM_SAMPLES") or "SLOTSIM_SAMPLES")
GRID5000 = SAMPLES / "platforms" / "g5k.xml"
MONTAGE = SAMPLES / "dax" / "Montage_1000.xml.gz"
FACEBOOK = SAMPLES / "swim" / "FB-2009_samples_24_times_1hr_0.tsv"
FACEBOOK_START = SAMPLES / "swim" / "FB-2009_samples_24_times_1hr_0_first50jobs.tsv"
FACEBOOK_2010 = SAMPLES / "swim" / "FB-2010_samples_24_times_1hr_withInputPaths_0.tsv.gz"


@dataclass(frozen=True)
class Case:
    name: str
    platform: Input
    workload: Input
    # SimGrid's own sharing would take too long on some cases, and is compared on a smaller size.
    smaller: tuple[str, Input] | None = None
    scheduler: str = "fifo"
    model: str = "fast"

    @property
    def available(self) -> bool:
        return all(it.exists() for it in (self.platform, self.workload) if isinstance(it, Path))

    def run(self, program: Path, size: Input, model: str) -> Measurement:
        return simulate(program, self.platform, size, ["-s", self.scheduler, "--model", model])


def paper_workload(workflows: int, *settings: str) -> Preset:
    return Preset("workload", "paper", (f"workflows={workflows}", *settings))


LARGE_SHUFFLE = workload(job(10000, 200))
SINGLE_CORES = star(100, cores=1, slots=1)
PAPER_PLATFORM = Preset("platform", "paper")
RACKS = Preset("platform", "geo", ("sites=1", "racks-per-site=150"))
FEW_SMALL_WORKFLOWS = ("2 × 50 jobs", paper_workload(2, "max-jobs=50"))
SMALLER_SHUFFLE = ("2,000 × 50", workload(job(2000, 50)))

CASES = [
    Case("Shuffle", star(100), workload(job(2000, 100))),
    Case("Large shuffle", star(1000), LARGE_SHUFFLE, SMALLER_SHUFFLE),
    Case("Map only", star(1000), workload(job(100000, map_ratio=0))),
    Case("Nine sites", GRID5000, LARGE_SHUFFLE, SMALLER_SHUFFLE),
    Case("A Facebook day", star(600), FACEBOOK, ("first 50 jobs", FACEBOOK_START)),
    Case("10,000 hosts", star(10000), workload(job(100000, 2000)), SMALLER_SHUFFLE),
    Case("A 2010 Facebook day", RACKS, FACEBOOK_2010, ("2009's first 50 jobs", FACEBOOK_START)),
    Case("HEFT, shared links", SINGLE_CORES, MONTAGE, scheduler="heft"),
    Case("HEFT, paper model", SINGLE_CORES, MONTAGE, scheduler="heft", model="paper"),
    Case("WS, paper model", PAPER_PLATFORM, paper_workload(150), scheduler="ws", model="paper"),
    Case("WS, default model", PAPER_PLATFORM, paper_workload(150), FEW_SMALL_WORKFLOWS, "ws"),
]


def gain_over_simgrid(program: Path, case: Case, own_s: float) -> str:
    if case.model == "paper":
        return "does not share"
    label, size = case.smaller or ("", case.workload)
    if case.smaller:
        own_s = case.run(program, size, case.model).cpu_s
    simgrid_s = case.run(program, size, "simgrid").cpu_s
    return f"{simgrid_s / own_s:.1f}×" + (f" ({label})" if label else "")


def time_case(case: Case, arguments: argparse.Namespace) -> None:
    runs, units_s = [], []
    for _ in range(arguments.runs):
        if arguments.yardstick:
            units_s.append(measure([arguments.yardstick]).cpu_s)
        runs.append(case.run(arguments.program, case.workload, case.model))
        if runs[0].cpu_s > LONG_RUN_S:
            break
    cpu_s = median(run.cpu_s for run in runs)
    print_table_row(
        case.name,
        f"{runs[0].summary['maps'] + runs[0].summary['reduces']:,}",
        f"{cpu_s:.3f} s",
        *([f"{cpu_s / median(units_s):.3f}"] if units_s else []),
        f"{max(run.peak_mib for run in runs):.0f} MiB",
        gain_over_simgrid(arguments.program, case, cpu_s),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="run the cases whose names hold one of these words")
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--runs", type=int, default=3, help="report the median of this many")
    parser.add_argument("--yardstick", help="also give times as multiples of this program's")
    arguments = parser.parse_args()

    units = ["Yardsticks"] if arguments.yardstick else []
    print_table_head("Case", "Tasks", "CPU time", *units, "Memory", "Faster than `simgrid`")
    for case in CASES:
        if arguments.only and not any(word.lower() in case.name.lower() for word in arguments.only):
            continue
        if case.available:
            time_case(case, arguments)
        else:
            print_table_row(case.name, "skipped: set SLOTSIM_SAMPLES")


if __name__ == "__main__":
    main()
