"""Predicts recorded Hadoop runs from others, and prints the tables of docs/validation.md."""

import argparse
import csv
import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any, Sequence

from .runner import DEFAULT_PROGRAM, measure
from .tables import print_table_head, print_table_row

SWEEP_LIMIT, OTHER_LIMIT = 0.04, 0.10


@dataclass(frozen=True)
class SweepRun:
    """A run of the first job of TPC-DS query 50, with the settings that its configuration gave."""

    file: str
    reduces: int
    slowstart: float = 1
    copies: int = 5

    @property
    def name(self) -> str:
        return self.file.removeprefix("q50_").split("_job1")[0]

    def lies_among(self, others: Sequence["SweepRun"]) -> bool:
        return all(
            min(values) <= getattr(self, key) <= max(values)
            for key in ("reduces", "slowstart", "copies")
            for values in [[getattr(other, key) for other in others]]
        )


SWEEP = [
    *(SweepRun(f"q50_r{reduces}_pc5_ss1_job1.jhist", reduces) for reduces in (1, 5, 20)),
    *(SweepRun(f"q50_r20_pc20_ss{share}_job1.jhist", 20, share, 20) for share in (0.5, 0.05)),
    *(SweepRun(f"q50_r86_run{run}_job1.jhist.gz", 86) for run in (1, 2, 3)),
]
SHORT_JOBS = [
    *(f"q12_job{job}.jhist" for job in range(1, 6)),
    *(f"q50_r86_run1_job{job}.jhist" for job in range(2, 7)),
]
GRIDMIX = ["trace_1m", "2m_stream_trace", "trace_3m"]
GRIDMIX_ELSEWHERE = "compression_case4_trace"  # on other hosts
GRIDMIX_WITH_STALLS = ["trace_5m", "trace_10m"]


@dataclass(frozen=True)
class Bench:
    program: Path
    samples: Path
    folder: Path

    def tpcds(self, name: str) -> Path:
        return self.samples / "jhist" / "tpcds" / name

    def gridmix(self, name: str) -> Path:
        return self.samples / "rumen" / f"gridmix_{name}.json.gz"

    def calibrate(self, histories: Sequence[Path], *predicted: Path) -> Any:
        options = [f"--predict={history}" for history in predicted]
        command = [self.program, "calibrate", *histories, "-o", self.folder, "--force", "--json"]
        return measure([*map(str, command), *options]).summary

    def job_times(self, workload: Path, *settings: str) -> dict[str, float]:
        """Of a plain run on the cluster that was calibrated last."""
        result = self.folder / "run"
        command = [self.program, "run", "-w", workload, "-o", result, "--force"]
        command += ["-p", self.folder / "platform.xml", "-d", self.folder / "deployment.xml"]
        measure([*map(str, command), *(f"--set={setting}" for setting in settings)])
        with open(result / "jobs.csv", newline="") as stream:
            rows = csv.DictReader(stream)
            return {row["job"]: float(row["end_s"]) - float(row["ready_s"]) for row in rows}


@dataclass(frozen=True)
class Errors:
    """Of the job times of one history, by each method that docs/validation.md describes."""

    recorded_s: list[float]
    fitted: list[float]
    own_times: list[float]
    sizes_only: list[float]


def mean_absolute(errors: Sequence[float]) -> float:
    return mean(map(abs, errors))


def predict_history(bench: Bench, history: Path, others: Sequence[Path]) -> Errors:
    alone = bench.calibrate([history])["jobs"]
    predicted = bench.calibrate(others, history)["predicted_jobs"]
    times = bench.job_times(history)
    return Errors(
        [job["recorded_s"] for job in alone],
        [job["error"] for job in alone],
        [times[job["job"]] / job["recorded_s"] - 1 for job in alone],
        [job["error"] for job in predicted],
    )


def recorded_time(bench: Bench, run: SweepRun) -> float:
    facts = measure([bench.program, "inspect", "--json", bench.tpcds(run.file)]).summary
    return float(facts["makespan_s"])


def predict_run(bench: Bench, run: SweepRun) -> float:
    """Only the run's three settings go in."""
    settings = f"reduces={run.reduces} slowstart={run.slowstart} parallel-copies={run.copies}"
    (seconds,) = bench.job_times(bench.folder / "workload.xml", *settings.split()).values()
    return seconds


def leave_each_run_out(bench: Bench) -> float:
    """Returns the mean absolute error of the runs inside the fitted range."""
    print_table_head("Run left out", "In range", "Recorded", "Predicted", "Error")
    errors: dict[bool, list[float]] = {True: [], False: []}
    for run in SWEEP:
        others = [other for other in SWEEP if other != run]
        bench.calibrate([bench.tpcds(other.file) for other in others])
        recorded_s, predicted_s = recorded_time(bench, run), predict_run(bench, run)
        inside, error = run.lies_among(others), predicted_s / recorded_s - 1
        errors[inside].append(error)
        times = (f"{recorded_s:.1f} s", f"{predicted_s:.1f} s")
        print_table_row(run.name, "yes" if inside else "no", *times, f"{error:+.1%}")
    print_table_row("**Mean absolute**", "yes", "", "", f"**{mean_absolute(errors[True]):.1%}**")
    print_table_row("Mean absolute", "no", "", "", f"{mean_absolute(errors[False]):.1%}")
    return mean_absolute(errors[True])


def predict_from_one_run(bench: Bench) -> None:
    print_table_head("Fitted on", *(run.name for run in SWEEP))
    recorded_s = [recorded_time(bench, run) for run in SWEEP]
    for fitted in SWEEP:
        bench.calibrate([bench.tpcds(fitted.file)])
        errors = [predict_run(bench, run) / time - 1 for run, time in zip(SWEEP, recorded_s)]
        print_table_row(fitted.name, *(f"{error:+.1%}" for error in errors))


METHODS = ("Fitted", "Own task times", "Sizes only")


def by_method(cases: Sequence[Errors]) -> list[float]:
    """Mean absolute errors over all the cases' jobs."""
    return [
        mean_absolute([error for case in cases for error in getattr(case, method)])
        for method in ("fitted", "own_times", "sizes_only")
    ]


def print_job_row(name: str, case: Errors, *more: float) -> None:
    errors = (*case.fitted, *case.own_times, *case.sizes_only, *more)
    print_table_row(name, f"{case.recorded_s[0]:.1f} s", *(f"{error:+.1%}" for error in errors))


def short_jobs(bench: Bench) -> list[float]:
    print_table_head("Job", "Recorded", *METHODS, "Own task times, fitted on the sweep alone")
    sweep = [bench.tpcds(run.file) for run in SWEEP]
    cases, from_sweep = [], []
    for name in SHORT_JOBS:
        others = [bench.tpcds(other) for other in SHORT_JOBS if other != name]
        cases.append(predict_history(bench, bench.tpcds(name), [*others, *sweep]))
        bench.calibrate(sweep)
        (seconds,) = bench.job_times(bench.tpcds(name), "slowstart=1").values()
        from_sweep.append(seconds / cases[-1].recorded_s[0] - 1)
        print_job_row(name.removesuffix(".jhist"), cases[-1], from_sweep[-1])
    means = [*by_method(cases), mean_absolute(from_sweep)]
    print_table_row("**Mean absolute**", "", *(f"**{error:.1%}**" for error in means))
    return means


def split_trace(trace: Path, folder: Path) -> list[Path]:
    """Writes each job of a Rumen trace to a file of its own."""
    text, paths = trace.read_text().strip(), []
    while text:
        _, end = json.JSONDecoder().raw_decode(text)
        paths.append(folder / f"job{len(paths) + 1}.json")
        paths[-1].write_text(text[:end])
        text = text[end:].lstrip()
    return paths


def teragen(bench: Bench) -> list[float]:
    """Returns the errors on the second run."""
    print_table_head("Run", "Recorded", *METHODS)
    first, second = split_trace(bench.samples / "rumen" / "2jobs2min-rumen-jh.json", bench.folder)
    case = predict_history(bench, second, [first])
    print_job_row("Second, from the first", case)
    print_job_row("First, from the second", predict_history(bench, first, [second]))
    return by_method([case])


def print_trace_row(name: str, cases: Sequence[Errors]) -> None:
    cells = []
    for method, error in zip(("fitted", "own_times", "sizes_only"), by_method(cases)):
        worst = max((each for case in cases for each in getattr(case, method)), key=abs)
        cells.append(f"{error:.1%} ({worst:+.0%})")
    print_table_row(name, sum(len(case.fitted) for case in cases), *cells)


def gridmix(bench: Bench) -> list[float]:
    """Returns the errors on the traces without stalls."""
    print_table_head("Trace", "Jobs", *METHODS)
    cases = []
    for name in [*GRIDMIX, GRIDMIX_ELSEWHERE, *GRIDMIX_WITH_STALLS]:
        others = [bench.gridmix(other) for other in GRIDMIX if other != name]
        case = predict_history(bench, bench.gridmix(name), others)
        print_trace_row(name, [case])
        if name not in GRIDMIX_WITH_STALLS:
            cases.append(case)
        if name == GRIDMIX_ELSEWHERE:
            print_trace_row("**All without stalls**", cases)
    return by_method(cases)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--samples", type=Path, default=os.environ.get("SLOTSIM_SAMPLES"))
    arguments = parser.parse_args()
    if not arguments.samples:
        parser.error("name the public samples with --samples or SLOTSIM_SAMPLES")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.program, arguments.samples, Path(folder))
        for table in (leave_each_run_out, predict_from_one_run, short_jobs, teragen, gridmix):
            table(bench)
            print()
    return 0


if __name__ == "__main__":
    sys.exit(main())
