"""A synthetic file of each input format, whose size grows with a scale."""

import json
from pathlib import Path
from typing import Callable

from .inputs import job, star_with_disks, workload

HISTORY = Path(__file__).resolve().parent.parent / "workloads/hadoop/history"


def _items(scale: int) -> range:
    return range(1000 * scale)


def _parents(task: int) -> set[int]:
    return {task - 1, task // 2} if task > 0 else set()


def swim(scale: int) -> str:
    return "".join(f"job{i}\t{i}\t1\t{i % 97}00000000\t{i % 13}000000\t5\n" for i in _items(scale))


def dax(scale: int) -> str:
    def task(i: int) -> str:
        reads = "".join(f'<uses file="f{p}" link="input" size="1000"/>' for p in _parents(i))
        parents = "".join(f'<parent ref="t{p}"/>' for p in _parents(i))
        return (
            f'<job id="t{i}" runtime="5">{reads}<uses file="f{i}" link="output" size="1000"/></job>'
            f'<child ref="t{i}">{parents}</child>\n'
        )

    return f'<adag version="2.1" name="w">\n{"".join(map(task, _items(scale)))}</adag>\n'


def wfformat(scale: int) -> str:
    tasks = [
        {"name": f"t{i}", "runtime": 5, "parents": [f"t{p}" for p in _parents(i)]}
        for i in _items(scale)
    ]
    return json.dumps({"name": "w", "schemaVersion": "1.3", "workflow": {"tasks": tasks}})


def patterson(scale: int) -> str:
    count = len(_items(scale))
    chain = "".join(f"5 1 1 {i + 2}\n" for i in range(count - 1))
    return f"{count} 1\n9\n{chain}0 0 0\n"


def rumen(scale: int) -> str:
    def task(i: int) -> object:
        attempt = {
            "hostName": f"/rack/h{i % 50}",
            "result": "SUCCESS",
            "startTime": 2000 + i,
            "finishTime": 9000 + i,
        }
        return {"taskType": "MAP", "taskStatus": "SUCCESS", "attempts": [attempt]}

    def one_job(number: int) -> str:
        maps = [task(i) for i in range(100)]
        return json.dumps(
            {"jobID": f"job_1_{number}", "outcome": "SUCCESS", "submitTime": 1000, "mapTasks": maps}
        )

    return "\n".join(map(one_job, range(10 * scale)))


def jhist(scale: int) -> str:
    first = "_m_000000"
    lines = next(HISTORY.glob("*.jhist")).read_text().splitlines(keepends=True)
    one_map = "".join(line for line in lines if first in line)
    copies = (one_map.replace(first, f"_m_{i + 2:06}") for i in _items(scale))
    return "".join([*lines[:-1], *copies, lines[-1]])


def sls(scale: int) -> str:
    tasks = [{"container.type": "map", "container.duration.ms": 4000}]
    jobs = ({"job.id": f"j{i}", "job.start.ms": i, "job.tasks": tasks} for i in _items(scale))
    return "\n".join(json.dumps({"am.type": "mapreduce", **each}) for each in jobs)


def coflows(scale: int) -> str:
    lines = (f"{i + 1} {i} 2 0 {1 + i % 149} 1 {i % 150}:8.0\n" for i in _items(scale))
    return f"150 {len(_items(scale))}\n{''.join(lines)}"


FORMATS: dict[str, Callable[[int], str]] = {
    "platform": lambda scale: star_with_disks(100 * scale),
    "workload": lambda scale: workload(*[job(6, 2)] * len(_items(scale))),
    "SWIM": swim,
    "DAX": dax,
    "WfFormat": wfformat,
    "Patterson": patterson,
    "Rumen": rumen,
    "job history": jhist,
    "SLS": sls,
    "coflows": coflows,
}
