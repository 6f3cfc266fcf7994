"""A sweep gives the same bytes however it is run, stopped or resumed."""

import fcntl
import json
import os
import pty
import random
import resource
import select
import shutil
import signal
import subprocess

from harness import PROGRAM, ROOT, children
from sweeps import HEAD, ONE_RACK, SMALL, SweepTest

# Its second run would take hours.
ENDLESS = f"""{HEAD}platform = '{ONE_RACK}'
[size small]
workload = sort:input=1GiB
[size endless]
workload = sort:input=100TiB,reduces=100000
[size other]
workload = wordcount:input=1GiB
"""
PLUGIN = r"""#include <slotsim/scheduler.h>
#include <stdlib.h>
static void start(slotsim_context *sim, void *state, const double *parameters) {
    if (parameters[0])
        abort();
}
static void arrived(slotsim_context *sim, void *state, int workflow) {
    slotsim_report(sim, 0, AMOUNT);
    slotsim_reject(sim, workflow);
}
static const slotsim_parameter parameters[] = {{"crash", SLOTSIM_COUNT, "0", 0, 1}, {0}};
static const slotsim_figure figures[] = {{"+\"own", "Own", SLOTSIM_COUNT}, {0}};
const slotsim_scheduler slotsim_plugin = {SLOTSIM_INTERFACE_VERSION, "mine",
    .parameters = parameters, .figures = figures, .start = start, .workflow_arrived = arrived};
"""


class SameBytes(SweepTest):
    def setUp(self):
        super().setUp()
        self.sweep(SMALL, "--jobs", 1, folder="clean")

    def assert_clean(self):
        for name in "results.csv", "sweep.json", "report.html":
            ours, clean = (self.folder / folder / name for folder in ("out", "clean"))
            self.assertEqual(ours.read_bytes(), clean.read_bytes(), name)

    def test_any_number_of_jobs(self):
        self.assertEqual(self.sweep(SMALL, "--jobs", 5)["most_at_once"], 5)
        self.assert_clean()

    def test_too_little_memory_for_two(self):
        self.assertGreater(self.sweep(SMALL, "--jobs", 3, "--memory", "1MB")["peak_bytes"], 1e6)
        self.assert_clean()

    def test_killed_again_and_again(self):
        for lines in 0, 1, 4, 7, 10, 12:
            process = self.start("--jobs", "2")
            self.until(lambda: self.journal_lines() >= lines)
            (os.killpg if lines % 2 else os.kill)(process.pid, signal.SIGKILL)
            process.communicate(timeout=60)  # which waits for its descendants too
            if (self.folder / "out/results.csv").exists():
                self.assertEqual(self.table(), self.table("clean"))
        self.sweep(SMALL)
        self.assert_clean()

    def test_a_journal_cut_at_any_byte(self):
        [page] = (self.folder / "clean/journal").glob("*.jsonl")
        content = page.read_bytes()
        draw = random.Random(1)
        for length in len(content) - 1, *(len(content) - draw.randrange(4000) for _ in range(3)):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            shutil.copytree(self.folder / "clean", self.folder / "out")
            self.write(f"out/journal/{page.name}", b"\0\0\n{}\n" + content[:length])
            self.assertEqual(self.sweep(SMALL)["ran"], 12 - content[:length].count(b"\n"))
            self.assert_clean()

    def test_two_sweeps_take_turns(self):
        (self.folder / "out/journal").mkdir(parents=True)
        with open(self.folder / "out/journal/sweep.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            both = [self.start("--json") for _ in range(2)]
            for process in both:
                self.assertIn("waiting for another sweep", process.stderr.readline())
        ran = [json.loads(process.communicate(timeout=120)[0])["ran"] for process in both]
        self.assertEqual(sorted(ran), [0, 12])
        self.assert_clean()

    def test_a_full_disk(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

        done = self.slotsim("sweep", "study.ini", "-o", "out", status=1, preexec_fn=limit)
        self.assertIn("cannot write", done.stderr)
        self.assertGreater(self.sweep(SMALL)["reused"], 0)
        self.assert_clean()

    def test_an_experiment_that_grows(self):
        self.sweep(SMALL.replace("seeds = 3", "seed = 2").replace("fifo heft", "heft"))
        self.assertEqual(self.sweep(SMALL, "--dry-run")["to_run"], 10)
        self.assertEqual(self.sweep(SMALL)["ran"], 10)
        self.assert_clean()
        self.assertEqual(self.sweep("# A remark\n" + SMALL)["ran"], 0)


class Reruns(SweepTest):
    def test_only_the_runs_whose_files_changed(self):
        shutil.copytree(ROOT / "platforms", self.folder, dirs_exist_ok=True)
        shutil.copy(ROOT / "deployments/busy-lab.xml", self.folder / "deployment.xml")
        self.write_one_task()
        self.write("pools.xml", "<allocations/>")
        text = f"""{HEAD}workload = one.xml
            [factors]
            scheduler = fifo fair:config=pools.xml
            [site rack]
            platform = one-rack.xml
            [site lab]
            platform = busy-lab.xml
            [site deployed]
            platform = busy-lab.xml
            deployment = deployment.xml"""
        self.assertEqual(self.sweep(text)["ran"], 6)
        os.utime(self.folder / "one.xml")
        self.assertEqual(self.sweep(text)["ran"], 0)
        for name, runs in [
            ("one-rack.xml", 2),
            ("profiles/shared-host.txt", 4),
            ("deployment.xml", 2),
            ("pools.xml", 3),
            ("one.xml", 6),
        ]:
            with open(self.folder / name, "a") as file:
                file.write("\n")
            self.assertEqual(self.sweep(text)["ran"], runs, name)

    def test_an_edit_shows_in_the_results(self):
        text = self.write_one_task()
        self.sweep(text)
        self.write("one.xml", (self.folder / "one.xml").read_text().replace("12Gf", "13Gf"))
        self.sweep(text)
        self.assertEqual(self.columns("makespan_s"), [("13",)])
        self.assertEqual(self.sweep(text, "--force")["ran"], 1)
        self.assertEqual(self.journal_lines(), 1)

    def test_another_build_starts_afresh(self):
        self.sweep(self.write_one_task())
        with open(shutil.copy(PROGRAM, self.folder / "rebuilt"), "ab") as program:
            program.write(b"\0")
        command = ["./rebuilt", "sweep", "study.ini", "-o", "out", "--json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True)
        self.assertEqual(json.loads(done.stdout)["ran"], 1)
        self.assertIn("another build of slotsim made 1 run", done.stderr)

    def test_an_edit_during_the_sweep_gives_no_result(self):
        text = self.write_one_task()
        self.write("study.ini", text)
        (self.folder / "out/journal").mkdir(parents=True)
        with open(self.folder / "out/journal/sweep.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            process = self.start()
            process.stderr.readline()
            self.write("one.xml", (self.folder / "one.xml").read_text().replace("12Gf", "13Gf"))
        self.assertIn("one.xml changed during the sweep", process.communicate(timeout=60)[1])
        self.write_one_task()
        self.assertEqual(self.sweep(text)["ran"], 1)
        self.assertEqual(self.columns("makespan_s"), [("12",)])

    def test_other_results_are_left_alone(self):
        study = self.write("study.ini", self.write_one_task())
        run = ["run", "-p", ONE_RACK, "-w", "one.xml", "-o"]
        self.slotsim(*run, "run")
        self.refused(["sweep", study, "-o", "run", "--force"], "result of a run")
        self.write("results.csv", "mine")
        self.refused(["sweep", study, "-o", "."], "--force")
        self.assertEqual(self.table("."), b"mine")
        self.slotsim("sweep", study, "-o", ".", "--force")
        self.refused([*run, ".", "--force"], "holds a sweep")


class Plugins(SweepTest):
    def build(self, amount):
        self.write("mine.c", PLUGIN)
        compiler = ["cc", "-shared", "-fPIC", f"-DAMOUNT={amount}", "-I", ROOT / "include"]
        subprocess.run([*compiler, "mine.c", "-o", "mine.so"], cwd=self.folder, check=True)

    def test_a_crash_costs_its_row_and_a_rebuild_its_runs(self):
        self.build(7)
        text = self.write_one_task() + "[factors]\nscheduler = fifo mine.so\nscheduler.crash = 1 0"
        self.slotsim("sweep", self.write("study.ini", text), "-o", "out", status=1)
        own = 'summary.+"own'
        expected = [("", "ok", ""), ("1", "failed", ""), ("0", "ok", "7")]
        self.assertEqual(self.columns("scheduler.crash", "status", own), expected)
        self.assertIn("mine", self.columns("error")[1][0])
        self.build(8)
        outcome = self.sweep(text.replace("1 0", "0"))
        self.assertEqual((outcome["reused"], outcome["ran"]), (1, 1))
        self.assertEqual(self.columns(own), [("",), ("8",)])


class Endless(SweepTest):
    def start_endless(self, **streams):
        """Returns the sweep, and the runner and the simulation of its endless run."""
        self.write("study.ini", ENDLESS)
        process = self.start("--jobs", "1", **streams)
        self.until(lambda: self.journal_lines() == 1)
        [runner] = children(process.pid)
        [simulation] = self.until(lambda: children(runner))
        return process, runner, simulation

    def test_a_crash_is_a_failed_row(self):
        for victim, number, phrase in [
            (2, signal.SIGSEGV, "."),  # in the words of the system, or of a sanitizer
            (1, signal.SIGKILL, "was killed"),
        ]:
            with self.subTest(number.name):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                started = self.start_endless()
                os.kill(started[victim], number)
                self.assertIn("1 of 3 runs failed", started[0].communicate(timeout=60)[1])
                self.assertEqual(self.columns("status"), [("ok",), ("failed",), ("ok",)])
                self.assertRegex(self.columns("error")[1][0], phrase)
        self.assertEqual(self.sweep(ENDLESS, "--dry-run")["to_run"], 1)

    def test_interruption(self):
        process, _, _ = self.start_endless()
        os.killpg(process.pid, signal.SIGINT)
        self.assertIn("interrupted with 2 runs to go", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, 1)
        self.assertRaises(ProcessLookupError, os.killpg, process.pid, 0)
        self.assertFalse((self.folder / "out/results.csv").exists())

    def test_progress_and_time_left_show_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.start_endless(stderr=terminal)
        shown = b""
        while b"left" not in shown and select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"33%  1 of 3 runs in \d+ s, about \d+ s left")
