"""Ctrl-C, at any moment of any command, leaves no process and no half file."""

import contextlib
import os
import shutil
import signal
import time

from harness import ROOT, SANITIZED, children, processes
from test_plugins import PREAMBLE, READY, SMALL, PluginTest

HISTORY = ROOT / "workloads/hadoop/rumen.json"
STUDY = f"[experiment]\nversion = 1\nplatform = '{SMALL[1]}'\nworkload = '{SMALL[3]}'\nseeds = 3\n"
COMMANDS = [
    ["run", *SMALL, "-o", "out", "--trace", "paje"],
    ["compare", *SMALL, "-s", "fifo", "-s", "heft", "-o", "out"],
    ["sweep", "study.ini", "-o", "out"],
    ["report", "earlier"],
    ["convert", HISTORY, "-o", "out.xml"],
    ["generate", "workload", "paper", "--set", "workflows=20", "-o", "out.xml"],
    ["calibrate", HISTORY, "-o", "out"],
    ["check", "-s", "fifo", "--scenarios", "1"],
    ["inspect", SMALL[1]],
]


def alive_in_group(group):
    return any(its_group == group and state != "Z" for _, state, _, its_group in processes())


class Interruption(PluginTest):
    def launch(self, *arguments, **options):
        return super().launch(*arguments, env={**os.environ, "TMPDIR": str(self.folder)}, **options)

    def contents(self):
        """A manifest holds the time, and a journal is there to hold half a sweep."""
        return {
            str(path.relative_to(self.folder)): (
                path.is_file() and path.name != "manifest.json" and path.read_bytes()
            )
            for path in self.folder.rglob("*")
            if "journal" not in path.parts
        }

    def tidy(self):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        for name in "out.xml", "earlier/report.html":
            (self.folder / name).unlink(missing_ok=True)

    def interrupt(self, process, number=signal.SIGINT):
        """As a terminal does, to the whole group; or as kill does. Returns what it said."""
        with contextlib.suppress(ProcessLookupError):
            (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        said = process.communicate(timeout=60)[1]
        if SANITIZED:  # LeakSanitizer's own helper may outlive the program for a moment
            self.until(lambda: not alive_in_group(process.pid), seconds=1)
        else:
            self.assertRaises(ProcessLookupError, os.killpg, process.pid, 0)
        return said

    def assert_stops(self, process, number=signal.SIGINT):
        self.assertIn("interrupted", self.interrupt(process, number))
        self.assertEqual(process.returncode, 1)

    def await_first_write(self, process):
        known = {folder: os.listdir(folder) for folder in (self.folder, self.folder / "earlier")}
        while process.poll() is None and all(os.listdir(at) == known[at] for at in known):
            time.sleep(0.0002)

    def test_each_command_leaves_all_of_its_result_or_nothing(self):
        self.write("study.ini", STUDY)
        self.slotsim("run", *SMALL, "-o", "earlier")
        before = self.contents()
        for command in COMMANDS:
            started_s = time.monotonic()
            self.slotsim(*command)
            whole_s, complete = time.monotonic() - started_s, self.contents()
            unreported = {name: complete[name] for name in complete if "report.html" not in name}
            allowed = [before, complete, unreported]
            if command[0] == "sweep":
                allowed.append({**before, "out": False})
            for part, number in (None, signal.SIGINT), (0.5, signal.SIGTERM), (0.8, signal.SIGINT):
                with self.subTest(command[0], part=part):
                    self.tidy()
                    process = self.launch(*command)
                    time.sleep(part * whole_s) if part else self.await_first_write(process)
                    said = self.interrupt(process, number)
                    self.assertTrue(self.contents() in allowed, sorted(self.contents()))
                    # The signal itself ends a program that has yet to reach main.
                    if process.returncode not in (0, -number):
                        self.assertEqual(process.returncode, 1)
                        self.assertRegex(said, "^slotsim: interrupted.*\n$|\nslotsim: interrupted")
            self.tidy()

    def test_while_it_waits_for_its_input(self):
        os.mkfifo(self.folder / "pipe")
        for command in (["run", *SMALL, "-w"], ["convert"], ["calibrate"], ["sweep"]):
            with self.subTest(command[0]):
                process = self.launch(*command, "pipe", "-o", "out")
                with open(self.folder / "pipe", "w"):
                    self.assert_stops(process)
                self.assertEqual(os.listdir(self.folder), ["pipe"])

    def test_a_plugin_that_hangs(self):
        hang = 'fclose(fopen("hangs", "w")); for (;;) pause();'
        loading = f"__attribute__((constructor)) void load(void) {{ {hang} }} TABLE()"
        for source, commands in [
            (loading, [["run", *SMALL, "-o", "out", "-s"], ["schedulers"]]),
            (READY % hang, [["check", "-o", "out", "-s"]]),
        ]:
            plugin = self.build(PREAMBLE + source)
            for command in commands:
                with self.subTest(command[0]):
                    process = self.launch(*command, plugin)
                    self.until((self.folder / "hangs").exists)
                    self.assert_stops(process, signal.SIGTERM)
                    (self.folder / "hangs").unlink()
                    self.assertEqual(sorted(os.listdir(self.folder)), ["mine.c", "mine.so"])

    def test_a_signal_that_is_ignored_stays_so(self):
        waiting = READY % 'while (access("go", F_OK)) usleep(1000); abort();'
        command = ["run", *SMALL, "-s", self.build(PREAMBLE + waiting)]
        process = self.launch(
            *command, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
        )
        self.until(lambda: children(process.pid))
        os.killpg(process.pid, signal.SIGHUP)
        self.write("go", "")
        self.assertIn("crashed in job_ready", process.communicate(timeout=60)[1])
