"""Times every scheduler, model, reader, output and command on an input and on ones 10 and 100 times
as large, and marks those whose cost grows faster than the input."""

import argparse
import json
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterator, Sequence

from . import traces
from .inputs import job, star
from .runner import DEFAULT_PROGRAM, Measurement, OutOfTime, measure
from .tables import print_table_head, print_table_row

SCALES = (1, 10, 100)
LONGEST_S = 30
# Caches and logarithms allow this much more than tenfold; short runs are mostly noise.
MOST_GROWTH, NOISE_S = 20, 0.5

SMALL_JOB = job(6, 2, "32MiB", "5Gf", "3Gf", reduce_ratio=0.5)


def workflows(count: int, length: int, phases: str) -> str:
    """Chains of jobs, which arrive faster than they can run."""
    chain = "".join(
        f'<job id="j{i}" after="{f"j{i - 1}" if i else ""}">{phases}</job>' for i in range(length)
    )
    each = (
        f'<workflow id="w{i}" user="u{i % 7}" queue="q{i % 3}" submit="{i / 10}s" '
        f'deadline="{30 * length + i * 37 % 300}s" profit="100" penalty="{1 + i % 5}">'
        f"{chain}</workflow>\n"
        for i in range(count)
    )
    return f'<workload version="1">\n{"".join(each)}</workload>\n'


# Each gives a platform and a workload at a scale.
AXES: dict[str, Callable[[int], tuple[str, str]]] = {
    "hosts": lambda scale: (star(100 * scale), workflows(200, 1, SMALL_JOB)),
    "tasks": lambda scale: (star(50), workflows(1, 1, job(500 * scale, 10))),
    "jobs": lambda scale: (star(50), workflows(50 * scale, 1, SMALL_JOB)),
    "chain": lambda scale: (star(50), workflows(1, 50 * scale, SMALL_JOB)),
}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    name: str
    # Writes the inputs into a folder, and gives the command to time.
    prepare: Callable[[Path, int], Command]


def write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def on_axis(program: Path, axis: str, words: Command, folder: Path, scale: int) -> Command:
    platform, workload = AXES[axis](scale)
    files: Command = ["-p", write(folder / "p.xml", platform), "-w", write(folder / "w", workload)]
    return [program, *(folder / "out" if word == "OUT" else word for word in words), *files]


def report(program: Path, axis: str, folder: Path, scale: int) -> Command:
    measure(on_axis(program, axis, ["run", "-o", "OUT"], folder, scale))
    return [program, "report", folder / "out"]


def inspect(program: Path, make: Callable[[int], str], folder: Path, scale: int) -> Command:
    return [program, "inspect", write(folder / "input", make(scale))]


def generate(program: Path, words: Sequence[str], size: int, folder: Path, scale: int) -> Command:
    kind, preset, key = words
    return [program, "generate", kind, preset, f"--set={key}={size * scale}", "-o", folder / "out"]


def all_rows(program: Path) -> Iterator[Row]:
    listed = json.loads(measure([program, "schedulers", "--json"]).output)
    ways = [f"run -s {scheduler['name']}" for scheduler in listed]
    ways += [f"run --model {model}" for model in ("exact", "simgrid", "paper")]
    ways += ["run --check", "run -o OUT --trace paje,perfetto", "compare -s fifo -s fair -o OUT"]
    for axis in AXES:
        for way in ways:
            yield Row(f"`{way}`, {axis}", partial(on_axis, program, axis, way.split()))
        yield Row(f"`report`, {axis}", partial(report, program, axis))
    for name, make in traces.FORMATS.items():
        yield Row(f"`inspect`, {name}", partial(inspect, program, make))
    for words, size in (
        ("platform geo hosts-per-rack", 20),
        ("platform paper servers", 200),
        ("workload paper workflows", 5),
        ("workload mixed workflows", 500),
        ("workload gmap users", 50),
    ):
        yield Row(f"`generate {words}`", partial(generate, program, words.split(), size))


def time_row(row: Row) -> None:
    runs: list[Measurement] = []
    try:
        for scale in SCALES:
            with tempfile.TemporaryDirectory() as folder:
                runs.append(measure(row.prepare(Path(folder), scale), LONGEST_S))
    except OutOfTime:
        pass
    in_step = len(runs) == len(SCALES) and runs[-1].cpu_s <= max(
        MOST_GROWTH * runs[-2].cpu_s, NOISE_S
    )
    cells = [f"{run.cpu_s:.2f} s, {run.peak_mib:.0f} MiB" for run in runs]
    cells += [f"over {LONGEST_S} s"] * (len(SCALES) - len(runs))
    print_table_row(row.name, *cells, "" if in_step else "**faster than the input**")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="run the rows whose names hold one of these words")
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    arguments = parser.parse_args()
    print_table_head("Command, and what grows", *(f"{scale}×" for scale in SCALES), "Grows")
    for row in all_rows(arguments.program):
        if not arguments.only or any(word in row.name for word in arguments.only):
            time_row(row)


if __name__ == "__main__":
    main()
