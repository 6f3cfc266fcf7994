"""Predicts recorded Hadoop runs from others, and prints the tables of docs/validation.md."""

import argparse
import csv
import gzip
import itertools
import json
import os
import random
import sys
import tempfile
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import mean
from typing import Any, Callable, Sequence

from .runner import DEFAULT_PROGRAM, measure
from .tables import print_table_head, print_table_row

SUBSETS_OF_A_SIZE = 20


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
PRODUCTION = ["19-jobs.trace.json.gz", "job-tracker-logs-trace-output.gz"]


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

    @property
    def by_method(self) -> tuple[list[float], ...]:
        return self.sizes_only, self.own_times, self.fitted


def mean_absolute(errors: Sequence[float]) -> float:
    return mean(abs(error) for error in errors)


def mean_and_worst(errors: Sequence[float]) -> str:
    return f"{mean_absolute(errors):.1%} ({max(errors, key=abs):+.0%})"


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


def predict_from_few_runs(bench: Bench) -> None:
    print_table_head("Runs fitted", "In range", "Error", "Out of range", "Error")
    recorded_s = {run: recorded_time(bench, run) for run in SWEEP}
    draws = random.Random(1)
    for size in 2, 3, 4, 5:
        errors: dict[bool, list[float]] = {True: [], False: []}
        for subset in draws.sample(list(itertools.combinations(SWEEP, size)), SUBSETS_OF_A_SIZE):
            fitted = draws.sample(subset, size)
            bench.calibrate([bench.tpcds(run.file) for run in fitted])
            for run in SWEEP:
                if run not in fitted:
                    error = predict_run(bench, run) / recorded_s[run] - 1
                    errors[run.lies_among(fitted)].append(error)
        cells = [cell for found in errors.values() for cell in (len(found), mean_and_worst(found))]
        print_table_row(size, *cells)


def predict_from_one_run(bench: Bench) -> None:
    print_table_head("Fitted on", *(run.name for run in SWEEP))
    recorded_s = [recorded_time(bench, run) for run in SWEEP]
    for fitted in SWEEP:
        bench.calibrate([bench.tpcds(fitted.file)])
        errors = [predict_run(bench, run) / time - 1 for run, time in zip(SWEEP, recorded_s)]
        print_table_row(fitted.name, *(f"{error:+.1%}" for error in errors))


METHODS = ("Sizes only", "Own task times", "Fitted")


def joined(cases: Sequence[Errors]) -> Errors:
    return Errors(*(list(itertools.chain(*lists)) for lists in zip(*map(astuple, cases))))


def print_job_row(name: str, case: Errors) -> None:
    errors = (f"{error:+.1%}" for (error,) in case.by_method)
    print_table_row(name, f"{case.recorded_s[0]:.1f} s", *errors)


def short_jobs(bench: Bench, beside: Sequence[SweepRun] = SWEEP) -> Errors:
    print_table_head("Job", "Recorded", *METHODS)
    cases = []
    for name in SHORT_JOBS:
        others = [other for other in SHORT_JOBS if other != name] + [run.file for run in beside]
        cases.append(predict_history(bench, bench.tpcds(name), [*map(bench.tpcds, others)]))
        print_job_row(name.removesuffix(".jhist"), cases[-1])
    means = (f"**{mean_absolute(errors):.1%}**" for errors in joined(cases).by_method)
    print_table_row("**Mean absolute**", "", *means)
    return joined(cases)


def job_texts(trace: Path) -> list[str]:
    """Of a Rumen trace."""
    content, texts = trace.read_bytes(), []
    text = (gzip.decompress(content) if trace.suffix == ".gz" else content).decode().strip()
    while text:
        _, end = json.JSONDecoder().raw_decode(text)
        texts.append(text[:end])
        text = text[end:].lstrip()
    return texts


def teragen(bench: Bench) -> Errors:
    """Returns the errors on the second run."""
    print_table_head("Run", "Recorded", *METHODS)
    first, second = paths = bench.folder / "first.json", bench.folder / "second.json"
    for path, text in zip(paths, job_texts(bench.samples / "rumen" / "2jobs2min-rumen-jh.json")):
        path.write_text(text)
    case = predict_history(bench, second, [first])
    print_job_row("Second, from the first", case)
    print_job_row("First, from the second", predict_history(bench, first, [second]))
    return case


def print_trace_row(name: str, case: Errors) -> None:
    print_table_row(name, len(case.fitted), *map(mean_and_worst, case.by_method))


def gridmix(bench: Bench, with_stalls: Sequence[str] = GRIDMIX_WITH_STALLS) -> Errors:
    """Returns the errors on the traces without stalls."""

    def predict(name: str) -> Errors:
        others = [bench.gridmix(other) for other in GRIDMIX if other != name]
        case = predict_history(bench, bench.gridmix(name), others)
        print_trace_row(name, case)
        return case

    print_table_head("Trace", "Jobs", *METHODS)
    steady = joined([predict(name) for name in [*GRIDMIX, GRIDMIX_ELSEWHERE]])
    print_trace_row("**All without stalls**", steady)
    for name in with_stalls:
        predict(name)
    return steady


def leave_each_job_out(bench: Bench) -> None:
    print_table_head("Trace", "Jobs", "Sizes only, from its other jobs")
    rest = bench.folder / "rest.json"
    for name in [*GRIDMIX, GRIDMIX_ELSEWHERE]:
        texts, errors = job_texts(bench.gridmix(name)), []
        for text in texts:
            rest.write_text("\n".join(other for other in texts if other != text))
            jobs = bench.calibrate([rest], bench.gridmix(name))["predicted_jobs"]
            errors += [job["error"] for job in jobs if job["job"] == json.loads(text)["jobID"]]
        print_table_row(name, len(errors), mean_and_worst(errors))


def production(bench: Bench) -> None:
    print_table_head("Trace", "Jobs", "Fitted")
    for name in PRODUCTION:
        errors = [job["error"] for job in bench.calibrate([bench.samples / "rumen" / name])["jobs"]]
        print_table_row(name, len(errors), mean_and_worst(errors))


TABLES: Sequence[Callable[[Bench], object]] = (
    leave_each_run_out,
    predict_from_few_runs,
    predict_from_one_run,
    short_jobs,
    teragen,
    gridmix,
    leave_each_job_out,
    production,
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    parser.add_argument("--samples", type=Path, default=os.environ.get("SLOTSIM_SAMPLES"))
    arguments = parser.parse_args()
    if not arguments.samples:
        parser.error("name the public samples with --samples or SLOTSIM_SAMPLES")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.program, arguments.samples, Path(folder))
        for table in TABLES:
            table(bench)
            print()
    return 0


if __name__ == "__main__":
    sys.exit(main())
