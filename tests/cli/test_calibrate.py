"""`calibrate`, against a cluster whose every time follows from a formula, and against real ones."""

import contextlib
import io
import json
import shlex
import statistics
import sys
from collections import defaultdict
from itertools import accumulate

from harness import PROGRAM, ROOT, SAMPLES, CliTest, needs_samples, sample_facts

sys.path.insert(0, str(ROOT))
from analysis import validation  # noqa: E402

EXAMPLE = ROOT / "workloads/hadoop/history"
FILES = ["-p", "out/platform.xml", "-d", "out/deployment.xml"]

STARTUP_S, LAUNCH_S, COMMIT_S, SHUFFLE_STARTUP_S, LINK_MB_PER_S = 6, 0.5, 2, 1, 50
MAPS, MAP_MB = 24, 100


def made_job(reduces, hosts=4, link=LINK_MB_PER_S, pace=1, name="sort", prefix="h", submit_s=0):
    """A Rumen job on hosts of one slot. A map takes 1 s + 0.09 s/MB, and a reduce 2 s + 0.1 s/MB
    after its shuffle. `pace` stretches every time."""

    def ms(seconds):
        return round(1.7e12 + 1000 * (submit_s + pace * seconds))

    def phase(count, from_s, length_s, shuffle_s=None, **counters):
        tasks = []
        for number in range(count):
            start_s = from_s + LAUNCH_S + number // hosts * (length_s + LAUNCH_S)
            host = f"{prefix}{number % hosts}"
            attempt = {"hostName": f"/r/{host}", "result": "SUCCESS", **counters}
            attempt |= {"startTime": ms(start_s), "finishTime": ms(start_s + length_s)}
            tasks.append({"taskID": f"t{number}", "attempts": [attempt]})
            if shuffle_s:
                attempt["shuffleFinished"] = ms(start_s + shuffle_s)
            else:
                tasks[-1]["preferredLocations"] = [{"layers": ["r", host]}]
        return tasks, start_s + length_s

    sizes = {"hdfsBytesRead": MAP_MB * 1e6, "fileBytesWritten": MAP_MB * 1e6}
    maps, maps_end_s = phase(MAPS, STARTUP_S, 1 + 0.09 * MAP_MB, **sizes)
    part = MAPS * MAP_MB / reduces
    shuffle_s = SHUFFLE_STARTUP_S + part * (hosts - 1) / hosts / link
    length_s = shuffle_s + 2 + 0.1 * part
    others, end_s = phase(reduces, maps_end_s, length_s, shuffle_s, reduceShuffleBytes=part * 1e6)
    job = {"jobID": f"job_{reduces}", "jobName": name, "outcome": "SUCCESS", "submitTime": ms(0)}
    return job | {"finishTime": ms(end_s + COMMIT_S), "mapTasks": maps, "reduceTasks": others}


def time_of(job):
    return (job["finishTime"] - job["submitTime"]) / 1000


class CalibrateTest(CliTest):
    def history(self, name, *jobs):
        return self.write(name, "\n".join(map(json.dumps, jobs)))

    def calibrate(self, *options, status=0):
        names = [self.history(f"r{count}.json", made_job(count)) for count in (4, 1, 16)]
        return self.slotsim("calibrate", *names, "-o", "out", *options, status=status)

    def assert_predicts(self, options, job, tolerance=0.02):
        ran = self.json("run", *options, "--check")
        self.assertAlmostEqual(ran["mean_job_time_s"] / time_of(job), 1, delta=tolerance)


class Predictions(CalibrateTest):
    def test_the_constants(self):
        fit = json.loads(self.calibrate("--json").stdout)
        expected = {
            "job-startup": STARTUP_S,
            "task-launch": LAUNCH_S,
            "job-commit": COMMIT_S,
            "shuffle-startup": SHUFFLE_STARTUP_S,
            "history-bandwidth": LINK_MB_PER_S * 1e6,
            "slowstart": 1,
        }
        self.assertEqual({key: fit["settings"][key] for key in expected}, expected)
        self.assertEqual([host["map_slots"] for host in fit["hosts"]], [1] * 4)
        self.assertAlmostEqual(fit["programs"][0]["reduce"]["fixed_s"], 2, delta=0.05)
        self.assertAlmostEqual(fit["programs"][0]["reduce"]["s_per_byte"] * 1e6, 0.1, delta=0.001)
        self.assertLess(fit["mean_absolute_error"], 0.01)

    def test_the_printed_command_with_other_reduces(self):
        printed = self.calibrate().stdout
        self.assertRegex(printed, rf"r1\.json +24 +1 +1 +{time_of(made_job(1)):.1f} s")
        options = shlex.split(printed.split("slotsim run ")[1].splitlines()[0])
        for reduces in 2, 8, 12:
            self.assert_predicts([*options, f"--set=reduces={reduces}"], made_job(reduces))

    def test_other_hardware(self):
        changed = ["-p", "out/what-if.xml", "-d", "out/deployment.xml", "-w", "out/workload.xml"]
        self.calibrate("--what-if", "bandwidth=500MBps")
        self.assert_predicts(changed, made_job(4, link=500))
        self.assert_predicts([*FILES, "-w", "out/workload.xml"], made_job(4))
        # The new hosts hold no input, which only a network this fast hides.
        self.calibrate("--what-if", "more-hosts=4", "--what-if", "bandwidth=1TBps", "--force")
        self.assert_predicts([*changed, "--set=reduces=8"], made_job(8, hosts=8, link=1e6))

    def test_a_history_as_the_workload_has_its_overheads_once(self):
        self.calibrate()
        options = [*FILES, "-w", self.history("new.json", made_job(8, name="other"))]
        self.assert_predicts(options, made_job(8))
        done = self.slotsim("run", *options, "--set=slowstart=0.2")
        self.assertIn("add --set slowstart=1", done.stderr)

    def test_no_time_of_a_predicted_history_is_used(self):
        self.history("same.json", made_job(8))
        self.history("slow.json", made_job(8, pace=3))
        fit = json.loads(
            self.calibrate("--predict=same.json", "--predict=slow.json", "--json").stdout
        )
        same, slow = fit["predicted_jobs"]
        self.assertEqual(same["simulated_s"], slow["simulated_s"])
        self.assertAlmostEqual(slow["error"], 1 / 3 - 1, delta=0.01)
        alone = json.loads(self.calibrate("--force", "--json").stdout)
        for key in "hosts", "settings", "programs":
            self.assertEqual(alone[key], fit[key])

    def test_notices(self):
        self.assertEqual(self.calibrate().stderr, "")
        early = made_job(1, submit_s=900)
        early["jobProperties"] = {"mapred.reduce.slowstart.completed.maps": "0.25"}
        names = [
            self.history("mixed.json", made_job(4), early),
            self.history("elsewhere.json", made_job(4, prefix="far")),
            "--predict=" + self.history("new.json", made_job(4, name="other")),
        ]
        done = self.slotsim("calibrate", *names, "-o", "other", "--json")
        self.assertIn("mixed.json: its jobs seem to have run under different", done.stderr)
        self.assertIn("elsewhere.json: ran on none of the earlier", done.stderr)
        self.assertIn("new.json: 1 of 1 jobs run a program that the fit has not", done.stderr)
        slowstarts = [job["slowstart"] for job in json.loads(done.stdout)["jobs"]]
        self.assertEqual(slowstarts, [1, 0.25, 1])


class Folder(CalibrateTest):
    def contents(self):
        files = (path for path in (self.folder / "out").rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files if path.name != "manifest.json"}

    def test_both_timelines(self):
        self.calibrate()
        recorded, simulated = json.loads((self.folder / "out/summary.json").read_text())
        self.assertEqual([recorded["scheduler"], simulated["scheduler"]], ["recorded", "simulated"])
        self.assertAlmostEqual(recorded["makespan_s"], time_of(made_job(4)))
        self.assertIsNone(recorded["energy_j"])
        for run in 1, 2:
            self.assertEqual(len(self.rows(f"out/runs/{run}/tasks.csv")), MAPS + 4)
        self.assertIn('"recorded"', (self.folder / "out/report.html").read_text())

    def test_it_is_replaced_only_by_force_and_with_the_same_bytes(self):
        self.calibrate()
        self.write("out/notes.txt", "mine")
        before = self.contents()
        self.refused(["calibrate", EXAMPLE, "-o", "out"], "platform.xml exists", "--force")
        self.refused(["calibrate", "absent", "-o", "out", "--force"], "absent: cannot open")
        self.assertEqual(self.contents(), before)
        self.calibrate("--force")
        self.assertEqual(self.contents(), before)

    def test_nothing_is_written_beside_what_is_in_the_way(self):
        for name in "workload.xml", "report.html", "what-if.xml":
            (self.folder / "out" / name).mkdir(parents=True)
            self.calibrate("--force", "--what-if=more-hosts=1", status=2)
            self.assertEqual(self.contents(), {})
            (self.folder / "out" / name).rmdir()

    def test_bad_input_leaves_no_folder(self):
        failed = self.history("failed.json", made_job(1) | {"outcome": "FAILED"})
        cut = self.write("cut.json", json.dumps(made_job(1))[:-9])
        for arguments, phrase in [
            ([], "an argument is missing"),
            ([failed], "failed.json: no job succeeded"),
            ([EXAMPLE, "--predict", failed], "failed.json: no job succeeded"),
            ([EXAMPLE, cut], "truncated"),
            ([ROOT / "workloads/hadoop/sls.json"], "not a record of past jobs"),
            ([EXAMPLE, "--what-if", "more-host=2"], "did you mean 'more-hosts'"),
            ([EXAMPLE, "--what-if", "bandwidth=0"], "--what-if: bandwidth"),
        ]:
            with self.subTest(phrase):
                self.refused(["calibrate", *arguments, "-o", "out"], phrase)
        self.refused(["calibrate", EXAMPLE], "no folder is given")
        self.assertFalse((self.folder / "out").exists())

    def test_odd_records(self):
        job = made_job(2, prefix="<a b='c'>&")
        job["mapTasks"][0]["attempts"][0].pop("hostName")
        instant = job["mapTasks"][1]["attempts"][0]
        instant["finishTime"] = instant["startTime"]
        job["finishTime"] -= 5000  # before its last task, by another host's clock
        done = self.slotsim("calibrate", self.history("odd.json", job), "-o", "out")
        self.assertIn("left out 1 tasks", done.stderr)
        self.assertEqual(self.json("run", *FILES, "-w", "out/workload.xml", "--check")["maps"], 23)


def peak(tasks):
    steps = {"start_s": 1, "end_s": -1}
    changes = sorted((float(task[key]), step) for task in tasks for key, step in steps.items())
    return max(accumulate(step for _, step in changes))


def grouped(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def timeline_facts(tasks):
    """Under the names that the samples' facts have."""
    facts = {"peak_tasks": peak(tasks)}
    facts["peak_tasks_per_host"] = max(map(peak, grouped(tasks, "host").values()))
    for phase, rows in grouped(tasks, "phase").items():
        starts, ends = ([float(row[key]) for row in rows] for key in ("start_s", "end_s"))
        facts[f"mean_{phase}_s"] = statistics.mean(ends) - statistics.mean(starts)
        facts[f"{phase}_phase_s"] = max(ends) - min(starts)
        facts[f"peak_{phase}s_per_host"] = max(map(peak, grouped(rows, "host").values()))
    return facts


@needs_samples
class RealRuns(CliTest):
    def measured(self, table, *arguments):
        with contextlib.redirect_stdout(io.StringIO()):
            return table(validation.Bench(PROGRAM, SAMPLES, self.folder), *arguments)

    def test_each_run_of_the_sweep_from_the_others(self):
        self.assertLess(self.measured(validation.leave_each_run_out), 0.025)

    def test_the_second_teragen_from_the_first(self):
        self.assertLess(abs(self.measured(validation.teragen).sizes_only[0]), 0.10)

    def test_short_jobs_and_gridmix_given_their_task_times(self):
        for table in validation.short_jobs, validation.gridmix:
            errors = self.measured(table, [])
            self.assertLess(validation.mean_absolute(errors.own_times), 0.10)
            self.assertLess(validation.mean_absolute(errors.fitted), 0.10)

    def recorded(self, path):
        """The tasks, and the time of each job."""
        jobs = self.json("calibrate", path, "-o", "out", "--force")["jobs"]
        return self.rows("out/runs/1/tasks.csv"), {job["job"]: job["recorded_s"] for job in jobs}

    def assert_facts(self, tasks, facts):
        ours = timeline_facts(tasks)
        self.assertTrue(ours.keys() & facts.keys())
        for key in ours.keys() & facts.keys():
            self.assertAlmostEqual(ours[key], float(facts[key]), delta=0.0051, msg=key)

    def test_recorded_timelines_of_job_histories(self):
        tasks, times = self.recorded(SAMPLES / "jhist")
        for path, facts in sample_facts("jhist").items():
            if facts["outcome"] == "FINISHED":
                with self.subTest(path.name):
                    self.assert_facts(grouped(tasks, "job")[facts["job"]], facts)
                    self.assertEqual(times[facts["job"]], float(facts["duration_s"]))

    def test_recorded_timelines_of_rumen_traces(self):
        for path, facts in sample_facts("rumen").items():
            if "peak_maps_per_host" in facts:
                with self.subTest(path.name):
                    tasks, times = self.recorded(path)
                    self.assert_facts(tasks, facts)
                    self.assertEqual(len(times), int(facts["jobs"]))
                    for job, seconds in times.items():
                        self.assertEqual(seconds, float(facts[f"duration_s:{job}"]))
