"""Sweeps on a real Slurm. scripts/test-slurm starts it, with two nodes and arrays of six tasks."""

import json
import os
import re
import signal
import subprocess
import unittest

from sweeps import SMALL, SweepTest

HELD = "[slurm]\noptions = --hold\nruns-per-task = 6\n"


def slurm(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def tasks_of(job):
    return slurm("scontrol", "--oneliner", "show", "job", job).splitlines()


def job_in(notice):
    return re.search(r"Slurm job (\d+)", notice)[1]


@unittest.skipUnless(os.environ.get("SLOTSIM_TEST_SLURM"), "run scripts/test-slurm")
class OnSlurm(SweepTest):
    def setUp(self):
        super().setUp()
        self.sweep(SMALL, folder="local")

    def submit(self, text, *options, folder="out", status=0):
        study = self.write("study.ini", text)
        return self.slotsim("sweep", study, "-o", folder, "--slurm", *options, status=status)

    def start_held(self, text=SMALL):
        self.write("study.ini", text + HELD)
        process = self.start("--slurm", "--json")
        return process, job_in(process.stderr.readline())

    def test_short_runs_share_one_task(self):
        done = self.submit(SMALL)
        self.assertEqual(len(tasks_of(job_in(done.stderr))), 1)
        self.assertEqual(self.table(), self.table("local"))

    def test_the_array_keeps_within_the_limit_and_uses_both_nodes(self):
        done = self.submit(SMALL + "[slurm]\nruns-per-task = 1\noptions = --time=7\n", "--jobs", 2)
        tasks = tasks_of(job_in(done.stderr))
        self.assertEqual(len(tasks), 6)
        self.assertEqual({re.search(r"BatchHost=(\w+)", task)[1] for task in tasks}, {"n1", "n2"})
        self.assertIn("TimeLimit=00:07:00", tasks[0])
        self.assertIn("ArrayTaskThrottle=2", tasks[0])
        self.assertEqual(self.journal_lines(), 12)
        self.assertEqual(self.table(), self.table("local"))

    def test_only_missing_runs_are_submitted(self):
        self.sweep(SMALL.replace("seeds = 3", "seeds = 2"))
        self.assertIn("has 4 runs in 1 task", self.submit(SMALL).stderr)
        self.assertEqual(self.table(), self.table("local"))
        self.assertEqual(self.submit(SMALL).stderr, "")

    def test_paths_stay_text(self):
        name = "a b'\"$HOME;`pwd`%j\n#SBATCH --hold"
        (self.folder / name).mkdir()
        self.slotsim("sweep", self.write(f"{name}/{name}", SMALL), "-o", f"{name}/out", "--slurm")
        self.assertEqual(self.table(f"{name}/out"), self.table("local"))
        self.assertEqual(len(list((self.folder / name / "out/slurm").glob("*_0.log"))), 1)

    def test_a_killed_sweep_finds_its_job_again(self):
        process, job = self.start_held()
        process.kill()
        second = self.start("--slurm")
        self.assertIn(f"waiting for Slurm job {job}", second.stderr.readline())
        second.send_signal(signal.SIGINT)
        self.assertIn(f"scancel {job}", second.communicate(timeout=60)[1])
        self.assertEqual(second.returncode, 1)
        third = self.start("--slurm")
        third.stderr.readline()
        slurm("scontrol", "release", job)
        self.assertEqual(third.communicate(timeout=60)[1], "")
        self.assertEqual(self.journal_lines(), 12)
        self.assertEqual(self.table(), self.table("local"))

    def test_a_cancelled_task_leaves_failed_rows(self):
        process, job = self.start_held()
        slurm("scancel", f"{job}_1")
        slurm("scontrol", "release", f"{job}_0")
        self.assertEqual(json.loads(process.communicate(timeout=60)[0])["failed"], 6)
        self.assertEqual(process.returncode, 1)
        self.assertIn(b"no Slurm task finished this run", self.table())
        self.assertIn("has 6 runs", self.submit(SMALL).stderr)
        self.assertEqual(self.table(), self.table("local"))

    def test_failures_read_as_they_do_locally(self):
        text = SMALL + "set.map-slots = 1 0\n"
        self.submit(text, status=1)
        self.slotsim("sweep", "study.ini", "-o", "local", status=1)
        self.assertEqual(self.table(), self.table("local"))

    def test_an_input_edited_in_the_queue_gives_no_result(self):
        process, job = self.start_held()
        self.write("study.ini", SMALL.replace("workflows=4", "workflows=5"))
        slurm("scontrol", "release", job)
        self.assertEqual(json.loads(process.communicate(timeout=60)[0])["failed"], 12)
        self.assertIn("changed after", (self.folder / f"out/slurm/{job}_0.log").read_text())

    def test_a_refusal_is_passed_on(self):
        done = self.submit(SMALL + "[slurm]\noptions = --partition=absent\n", status=1)
        self.assertIn("nvalid partition", done.stderr)
        self.assertFalse((self.folder / "out/results.csv").exists())
        self.assertIn("backslash", self.submit(SMALL, folder="a\\b", status=2).stderr)
