"""Schedulers in shared libraries: the tutorial, slotsim check, and plug-ins that misbehave."""

import hashlib
import json
import re
import shlex
import subprocess

from harness import ROOT, CliTest

SMALL = ["-p", ROOT / "platforms/one-rack.xml", "-w", ROOT / "workloads/sort.xml"]
TUTORIAL = ROOT / "examples/plugin/urgent.c"
PREAMBLE = """#include <slotsim/scheduler.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#define HOOK(name, subject) static void name(slotsim_context *sim, void *state, subject)
#define TABLE(...) const slotsim_scheduler slotsim_plugin = {1, "mine", __VA_ARGS__};
"""
READY = "HOOK(ready, const slotsim_job *job) { %s } TABLE(.job_ready = ready)"
TICKING = """HOOK(tick, int tag) { slotsim_set_timer(sim, slotsim_now(sim) + %s, 0); }
    TABLE(.workflow_arrived = tick, .timer_fired = tick)"""


class PluginTest(CliTest):
    def build(self, source, name="mine.so"):
        self.write("mine.c", source)
        compiler = ["cc", "-shared", "-fPIC", "-I", ROOT / "include", "mine.c", "-o", name]
        subprocess.run(compiler, cwd=self.folder, check=True)
        return f"./{name}"

    def fails(self, source, *phrases, status=1, options=()):
        plugin = self.build(PREAMBLE + source)
        self.refused(["run", *SMALL, "-s", plugin, *options], *phrases, status=status)


class Tutorial(PluginTest):
    def test_the_page_shows_the_whole_example_in_under_60_lines(self):
        blocks = re.findall(r"```c\n(.*?)```", (ROOT / "docs/plugins.md").read_text(), re.S)
        self.assertEqual("\n".join(blocks), TUTORIAL.read_text())
        self.assertLess(len(TUTORIAL.read_text().splitlines()), 60)

    def test_it_serves_the_earliest_deadline_and_its_parameter_counts(self):
        # One slot, and two maps of 10 s. The later deadline has the dearer penalty.
        self.write(
            "p.xml",
            """<platform version="4.1"><zone id="z" routing="Full"><host id="h" speed="1Gf"/>
            </zone></platform>""",
        )
        job = '<job id="j"><map tasks="1" work="10Gf"/></job>'
        self.write(
            "w.xml",
            f"""<workload><workflow id="dear" deadline="12s" penalty="100">{job}</workflow>
            <workflow id="cheap" deadline="11s" penalty="1">{job}</workflow></workload>""",
        )
        (self.folder / "a:b").mkdir()
        plugin = self.build(TUTORIAL.read_text(), "a:b/my policy.so")
        files = "-p p.xml -w w.xml --set heartbeat=0 -o out".split()
        plain, hasty = self.json("compare", *files, "-s", plugin, "-s", f"{plugin}:haste=1s")
        self.assertEqual((plain["scheduler"], plain["penalty"]), ("urgent", 100 * 8))
        self.assertEqual((hasty["scheduler"], hasty["penalty"]), ("urgent:haste=1s", 1 * 9))
        manifest = json.loads((self.folder / "out/runs/1/manifest.json").read_text())
        digest = hashlib.sha256((self.folder / plugin).read_bytes()).hexdigest()
        self.assertIn({"file": plugin, "format": "plugin", "sha256": digest}, manifest["inputs"])
        self.assertEqual(self.json("schedulers", plugin)[0]["parameters"][0]["name"], "haste")
        self.refused(["run", *SMALL, "-s", f"{plugin}:hast=1"], "did you mean 'haste'")

    def test_a_copy_that_keeps_its_name_gets_a_notice(self):
        first, copy = (self.build(TUTORIAL.read_text(), name) for name in ("a.so", "b.so"))
        said = self.slotsim("compare", *SMALL, "-s", first, "-s", copy).stderr
        self.assertIn("./a.so and ./b.so are both called 'urgent'", said)

    def test_it_passes_the_invariant_suite(self):
        self.build(TUTORIAL.read_text())
        counts = self.json("check", "-s", "mine.so", "--scenarios", "4")
        self.assertEqual((counts["scenarios"], counts["runs"]), (4, 4 * 5))


class Check(PluginTest):
    def test_a_failure_comes_with_a_command_that_repeats_it(self):
        # It never starts the reduces of a job that has several.
        source = TUTORIAL.read_text().replace("task == SLOTSIM_NONE", "task < 0 || phase * task")
        plugin = self.build(source)
        self.refused(["check", "-s", plugin], "wait for a slot", "Add -o DIR", status=1)
        said = self.slotsim("check", "-s", plugin, "-o", "it's here", status=1).stderr
        cause, command = re.search(r"model: (.*)\nTo repeat it:\n(.*)", said, re.S).groups()
        self.refused(shlex.split(command)[1:], cause, status=1)
        self.refused(["check", "-s", plugin, "-o", "it's here"], "--force", status=1)

    def test_a_policy_that_does_not_repeat_itself_is_caught(self):
        self.build(
            PREAMBLE
            + """HOOK(arrived, int workflow) {
                slotsim_report(sim, 0, getpid());
                slotsim_reject(sim, workflow);
            }
            TABLE(.workflow_arrived = arrived, .figures = (slotsim_figure[]){{"luck"}, {0}})"""
        )
        self.refused(["check", "-s", "./mine.so"], "different values of luck", status=1)


class Misbehaviour(PluginTest):
    def test_an_illegal_move(self):
        move = READY % "slotsim_launch(sim, job, SLOTSIM_MAP, 9999, 0);"
        self.fails(move, "scheduler 'mine' broke a rule", "no such task")

    def test_a_question_about_what_does_not_exist(self):
        for question in [
            "slotsim_free_slots(sim, 20, SLOTSIM_MAP);",
            "slotsim_estimate(sim, job, SLOTSIM_MAP, 160);",
            "slotsim_slot_planned_until(sim, 0, 4);",
            "slotsim_next_task(sim, job, SLOTSIM_MAP, -9);",
        ]:
            self.fails(READY % question, "scheduler 'mine' broke a rule", "does not exist")

    def test_crashes_name_the_hook(self):
        for statement, cause in [
            ("*(volatile int *)0 = 1;", ""),  # a sanitizer has its own way to end
            ("abort();", "Aborted"),
            ("exit(0);", "exit status 0"),
        ]:
            self.fails(READY % statement, "'mine' (./mine.so) crashed in job_ready", cause)

    def test_stalls(self):
        self.fails("TABLE()", "wait for a slot from scheduler 'mine'")
        limit = ["--set", "hook-limit=0.3s"]
        self.fails(READY % "for (;;) pause();", "job_ready has not returned", options=limit)
        self.fails(TICKING % "0", "'mine' stalled", "last in timer_fired")

    def test_endless_kills(self):
        source = """HOOK(offered, int worker) {
            const slotsim_job *job = slotsim_get_job(sim, 0);
            const slotsim_attempt *attempt = slotsim_launch(sim, job, SLOTSIM_MAP, 0, worker);
            slotsim_kill(sim, attempt);
        } TABLE(.slots_offered = offered)"""
        self.fails(source, "'mine' stalled", options=["--set", "heartbeat=0"])

    def test_what_it_prints_goes_to_stderr(self):
        self.fails(READY % 'printf("saw %s", job->name); abort();', "saw sort")

    def test_files_that_are_no_plugin(self):
        self.refused(["run", *SMALL, "-s", "./none.so"], "cannot read scheduler ./none.so")
        self.write("text.so", "not a library")
        self.refused(["run", *SMALL, "-s", "text.so"], "text.so: cannot be loaded")
        whole = (self.folder / self.build(TUTORIAL.read_text())).read_bytes()
        self.write("cut.so", whole[:2000])
        self.refused(["run", *SMALL, "-s", "./cut.so"], "./cut.so: ")
        for source, phrase in [
            ("int other;", "define 'const slotsim_scheduler slotsim_plugin'"),
            ('const slotsim_scheduler slotsim_plugin = {7, "x"};', "interface version 7"),
            ("const slotsim_scheduler slotsim_plugin = {1};", "needs a .name"),
            ("void slotsim_fly(void); " + READY % "slotsim_fly();", "undefined symbol"),
            ("__attribute__((constructor)) void early(void) { abort(); }", "while it was loaded"),
            ('TABLE(.parameters = (slotsim_parameter[]){{"n", 0, "5", 0, 1}, {0}})', "too large"),
            ('TABLE(.figures = (slotsim_figure[]){{"profit"}, {0}})', "figure 'profit'"),
        ]:
            self.fails(source, "./mine.so: ", phrase, status=2)

    def test_a_comparison_keeps_the_others(self):
        plugin = self.build(PREAMBLE + READY % "abort();")
        done = self.slotsim("compare", *SMALL, "-s", "fifo", "-s", plugin, "--json", status=1)
        fifo, mine = json.loads(done.stdout)
        self.assertEqual(fifo["maps"], 160)
        self.assertIn("crashed in job_ready", mine["error"])
