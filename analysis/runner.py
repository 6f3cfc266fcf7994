"""Runs slotsim and measures the process."""

import json
import os
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

DEFAULT_PROGRAM = Path(__file__).resolve().parent.parent / "build" / "slotsim"


@dataclass(frozen=True)
class Measurement:
    output: str
    cpu_s: float  # user and system, children included
    peak_mib: float

    @property
    def summary(self) -> Any:
        return json.loads(self.output)


class OutOfTime(Exception):
    pass


def measure(command: Sequence[str | Path], most_cpu_s: int = resource.RLIM_INFINITY) -> Measurement:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (most_cpu_s, most_cpu_s))

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=limit) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    cpu_s = usage.ru_utime + usage.ru_stime
    if process.returncode != 0 and 0 < 0.9 * most_cpu_s < cpu_s:
        raise OutOfTime()
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Measurement(output, cpu_s, usage.ru_maxrss / 1024)


@dataclass(frozen=True)
class Preset:
    """An input that `slotsim generate` makes."""

    kind: str
    name: str
    settings: tuple[str, ...] = ()
    seed: int = 1


Input = Path | str | Preset  # a file, the text of one, or a preset


def _file_of(program: Path, given: Input, spare: Path) -> Path:
    if isinstance(given, Path):
        return given
    if isinstance(given, str):
        spare.write_text(given)
        return spare
    options = [f"--seed={given.seed}", *(f"--set={setting}" for setting in given.settings)]
    measure([program, "generate", given.kind, given.name, *options, "-o", spare])
    return spare


def simulate(
    program: Path, platform: Input, workload: Input, options: Sequence[str] = ()
) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        platform_file = _file_of(program, platform, Path(folder, "platform.xml"))
        workload_file = _file_of(program, workload, Path(folder, "workload.xml"))
        return measure(
            [program, "run", "--json", "-p", platform_file, "-w", workload_file, *options]
        )
