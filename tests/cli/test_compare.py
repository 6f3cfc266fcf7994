"""slotsim compare: its statistics, its table and its folder."""

import contextlib
import json
import os
import pty
import resource
import select
import signal
import statistics
import time
from xml.sax.saxutils import quoteattr

from harness import ROOT, CliTest, children

INPUTS = ["-p", ROOT / "platforms/three-sites.xml", "-w", ROOT / "workloads/analytics.xml"]
SMALL = ["-p", ROOT / "platforms/one-rack.xml", "-w", ROOT / "workloads/diamond.dax"]
TWO = ["-s", "fifo", "-s", "heft"]
T_975 = {2: 12.7062, 4: 3.1824}  # by the number of runs, from a printed table

HOSTS = '<platform version="4.1"><zone id="z" routing="Full">{}</zone></platform>'
ONE_HOST = HOSTS.format('<host id="a" speed="1Gf" core="2"/>')
# Minutes of work in little memory, so that it is still running when a test stops it.
ENDLESS = """<workload><workflow id="w"><job id="j">
    <map tasks="400000" input="1MB" work="1Gf"/><reduce tasks="40000"/>
</job></workflow></workload>"""


def interval(values):
    return T_975[len(values)] * statistics.stdev(values) / len(values) ** 0.5


class CompareTest(CliTest):
    def tree(self, name):
        """Every entry at any depth, hidden ones included."""
        top = self.folder / name
        return {str(p.relative_to(top)): p.is_file() and p.read_bytes() for p in top.rglob("*")}

    def repeatable(self, name):
        return {k: v for k, v in self.tree(name).items() if not k.endswith("manifest.json")}

    def load(self, name):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    def figures(self, name):
        return {(row["scheduler"], row["figure"]): row for row in self.rows(name + "/compare.csv")}

    def half_failing(self):
        """The slow host stops for good at 5 s. fifo gives it a map, and the planners do not."""
        self.write("stops.txt", "0 1\n5 0\n")
        self.write(
            "p.xml",
            HOSTS.format(
                '<host id="a" speed="1Gf" speed_file="stops.txt"/><host id="b" speed="10Gf"/>'
                '<link id="l" bandwidth="1GBps"/><route src="a" dst="b"><link_ctn id="l"/></route>'
            ),
        )
        self.write(
            "w.xml",
            '<workload><workflow id="w"><job id="j"><map tasks="2" work="10Gf"/></job>'
            "</workflow></workload>",
        )
        return "compare -p p.xml -w w.xml --set heartbeat=0".split()


class Figures(CompareTest):
    def test_statistics_against_separate_runs(self):
        printed = self.json("compare", *INPUTS, *TWO, "--seeds", 4, "--seed", 7, "-o", "out")
        runs = {
            name: [self.json("run", *INPUTS, "-s", name, "--seed", seed) for seed in range(7, 11)]
            for name in ("fifo", "heft")
        }
        self.assertEqual(printed, runs["fifo"] + runs["heft"])
        self.assertEqual(self.load("out/summary.json"), printed)
        rows = self.figures("out")
        for key in "makespan_s", "p95_job_time_s", "profit", "cross_site_bytes", "slot_utilisation":
            first, second = ([run[key] for run in runs[name]] for name in runs)
            changes = [b - a for a, b in zip(first, second)]
            for name, column, expected in [
                ("fifo", "runs", 4),
                ("fifo", "mean", statistics.mean(first)),
                ("fifo", "ci95", interval(first)),
                ("heft", "ci95", interval(second)),
                ("heft", "difference", statistics.mean(changes)),
                ("heft", "difference_ci95", interval(changes)),
            ]:
                found = float(rows[name, key][column])
                self.assertAlmostEqual(found, expected, delta=1e-4 * abs(expected) + 1e-9)
            self.assertEqual(rows["fifo", key]["difference"], "")
        self.assertNotIn(("fifo", "cost"), rows)
        self.assertEqual(rows["fifo", "planned_makespan_s"]["runs"], "0")

    def test_the_table(self):
        names = "fifo", "heft", "fifo", "mrws", "tcc"
        options = [word for name in names for word in ("-s", name)]
        table = self.slotsim("compare", *INPUTS, *options, "--seeds", 2, "-o", "out").stdout
        rows = self.figures("out")
        base = float(rows["fifo", "makespan_s"]["mean"])
        row = rows["heft", "makespan_s"]
        change, width = (100 * float(row[key]) / base for key in ("difference", "difference_ci95"))
        lines = table.splitlines()
        self.assertEqual(lines[0].split()[:3], list(names[:3]))
        self.assertEqual(
            lines[2].split()[:5], ["difference", f"{change:+.1f}%", "±", f"{width:.1f}%", "*"]
        )
        self.assertIn("same", lines[2])
        self.assertEqual(lines[1].index("±", lines[1].index("±") + 1), lines[2].index("±"))
        self.assertLessEqual(max(map(len, lines)), 100)
        self.assertIn("tcc", table)
        self.assertNotIn("Cost", table)

    def test_one_seed_has_no_intervals(self):
        table = self.slotsim("compare", *SMALL, *TWO, "-o", "out").stdout
        for absent in "±", "Profit", "On time", "Cross-site", "Vanished":
            self.assertNotIn(absent, table)
        row = self.figures("out")["heft", "makespan_s"]
        self.assertEqual((row["runs"], row["ci95"], row["difference_ci95"]), ("1", "", ""))
        self.assertNotEqual(row["difference"], "")

    def test_percentile_and_utilisation_by_hand(self):
        # Jobs of 10, 20 and 40 s run one at a time, at 0, 100 and 200 s.
        self.write("p.xml", ONE_HOST)
        workflows = "".join(
            f'<workflow id="w{i}" submit="{100 * i}s"><job id="j">'
            f'<map tasks="1" work="{work}Gf"/></job></workflow>'
            for i, work in enumerate((10, 40, 20))
        )
        self.write("w.xml", f"<workload>{workflows}</workload>")
        run = "run -p p.xml -w w.xml --set heartbeat=0".split()
        for settings, slots in ([], 4), (["--set", "slots=3"], 3):
            summary = self.json(*run, *settings)
            self.assertAlmostEqual(summary["p95_job_time_s"], 20 + 0.9 * (40 - 20))
            self.assertAlmostEqual(summary["slot_utilisation"], 70 / (slots * 220))

    def test_jobs_change_nothing(self):
        results = []
        for jobs in 1, 2, 9:
            done = self.slotsim(
                "compare", *SMALL, *TWO, "--seeds", 3, "--check", "--jobs", jobs, "-o", "out",
                "--force",
            )
            results.append((done.stdout, self.repeatable("out")))
        self.assertEqual(results, results[:1] * 3)

    def test_each_first_seed_is_a_whole_result(self):
        options = ["--seed", 5, "--trace", "paje,perfetto"]
        self.slotsim("compare", *SMALL, *TWO, "--seeds", 2, *options, "-o", "out")
        self.assertEqual(sorted(os.listdir(self.folder / "out/runs")), ["1", "2"])
        for number, name in enumerate(("fifo", "heft"), 1):
            self.slotsim("run", *SMALL, "-s", name, *options, "-o", name)
            self.assertEqual(self.repeatable(f"out/runs/{number}"), self.repeatable(name))
            self.assertEqual(self.load(f"out/runs/{number}/manifest.json")["scheduler"], name)

    def test_vanished_work_is_told(self):
        self.slotsim(*"generate workload paper --set workflows=2 -o w.xml".split())
        command = ["compare", *SMALL[:2], "-w", "w.xml", "--model", "paper"]
        table = self.slotsim(*command, "-s", "heft", "-s", "ws:accounting=paper").stdout
        self.assertRegex(table, r"Vanished work +ws:\S+ left out [\d.]+% of the work")

    def test_awkward_names(self):
        name = '=a,"b"\n</script> 节点'
        self.write("p.xml", ONE_HOST)
        self.write(
            "w.xml",
            f'<workload><workflow id={quoteattr(name)}><job id="j"><map tasks="1" work="1Gf"/>'
            "</job></workflow></workload>",
        )
        label, folder = "shsa:reservable=0.5,reservable=0.25", "a b/%s 节点"
        printed = self.json(*"compare -p p.xml -w w.xml -s fifo -s".split(), label, "-o", folder)
        self.assertEqual(printed[1]["scheduler"], label)
        self.assertIn((label, "makespan_s"), self.figures(folder))
        self.assertEqual(self.rows(folder + "/runs/2/tasks.csv")[0]["workflow"], "'" + name)


class Failures(CompareTest):
    def test_one_scheduler_fails(self):
        command = [*self.half_failing(), "--seeds", 2]
        done = self.slotsim(*command, "-s", "heft", "-s", "fifo", "-s", "mrws", "-o", "o", status=1)
        self.assertIn("fifo failed on seed 1 and 1 other", done.stderr)
        self.assertIn("waits for a core", done.stderr)
        self.assertRegex(done.stdout, r"Makespan +2 s ± 0.00 s +failed +2 s")
        self.assertRegex(done.stdout, r"Failed +fifo in 2 of 2 runs")
        summaries = self.load("o/summary.json")
        self.assertEqual(["error" in s for s in summaries], [False] * 2 + [True] * 2 + [False] * 2)
        self.assertEqual(set(summaries[2]), {"scheduler", "model", "seed", "error"})
        self.assertEqual(sorted(os.listdir(self.folder / "o/runs")), ["1", "3"])
        row = self.figures("o")["fifo", "makespan_s"]
        self.assertEqual((row["runs"], row["mean"]), ("0", ""))

    def test_the_baseline_fails(self):
        done = self.slotsim(*self.half_failing(), *TWO, status=1)
        self.assertRegex(done.stdout, r"Makespan +failed +2 s")
        self.assertNotIn("  difference", done.stdout)

    def test_a_fault_of_the_input_in_every_run(self):
        self.write("p.xml", HOSTS.format('<host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>'))
        sort = ROOT / "workloads/sort.xml"
        self.refused(["compare", "-p", "p.xml", "-w", sort, *TWO, "-o", "new/out"], "route")
        self.assertFalse((self.folder / "new").exists())

    def test_bad_usage(self):
        for options, phrase in [
            ([], "no scheduler"),
            (["-s", "fifo", "-s", "hefy"], "did you mean 'heft'"),
            ([*TWO, "--seeds", 0], "--seeds"),
            ([*TWO, "--seeds", 2, "--seeds", 3], "twice"),
            ([*TWO, "--seeds", 600000], "lower --seeds"),
            ([*TWO, "--seed", 2**32 - 1, "--seeds", 2], "last seed"),
            ([*TWO, "--jobs", 0], "--jobs"),
            ([*TWO, "--cfg", "a:b"], "--model simgrid"),
            ([*TWO, "--seeds", 2, "--trace", "paje", "--trace-host", "nowhere"], "nowhere"),
            ([*TWO, "--seedz", 2], "did you mean"),
        ]:
            with self.subTest(phrase):
                self.refused(["compare", *SMALL, *options, "-o", "out"], phrase)
        self.refused(["compare", *TWO], "no platform", "slotsim compare")
        self.assertEqual(os.listdir(self.folder), [])


class Folder(CompareTest):
    def setUp(self):
        super().setUp()
        self.slotsim("compare", *SMALL, *TWO, "-s", "bar", "-s", "ws", "--seeds", 2, "-o", "out")
        (self.folder / "out/runs/5").mkdir()
        self.mine = {"notes.txt", "runs/3/notes.txt", "runs/5/tasks.csv"}
        for name in *self.mine, "report.html":
            self.write("out/" + name, "mine")
        self.earlier = self.tree("out")

    def assert_unharmed(self):
        self.assertEqual(self.tree("out"), self.earlier)

    def test_only_force_replaces_and_nothing_stale_stays(self):
        for number, command in enumerate([["compare", *TWO], ["run"], ["compare", "-s", "bar"]]):
            self.refused([*command, *SMALL, "-o", "out"], "exists", "--force")
            self.assert_unharmed()
            self.slotsim(*command, *SMALL, "-o", "out", "--force")
            self.slotsim(*command, *SMALL, "-o", number)
            self.earlier = self.tree("out")
            folders = {"runs", "runs/3", "runs/5"}
            self.assertEqual(set(self.earlier), set(self.tree(str(number))) | self.mine | folders)
            self.assertEqual({k for k, v in self.earlier.items() if v == b"mine"}, self.mine)

    def test_what_is_in_the_way_of_a_run_folder(self):
        self.slotsim("run", *SMALL, "-o", "a/runs/2")
        self.refused(["compare", *SMALL, *TWO, "-o", "a"], "runs/2", "--force")
        (self.folder / "b").mkdir()
        self.write("b/runs", "mine")
        self.refused(["compare", *SMALL, *TWO, "-o", "b", "--force"], "is a file")
        self.assertEqual(self.tree("b"), {"runs": b"mine"})

    def test_every_scheduler_fails(self):
        done = self.slotsim(*self.half_failing(), "-s", "fifo", "-o", "out", "--force", status=1)
        self.assertIn("nothing was written", done.stderr)
        self.assert_unharmed()

    def test_a_full_disk(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        # Either the runs' own files are too large, or only the array of summaries.
        for size, command, name in [
            (4096, ["compare", *INPUTS, "--seeds", 2], ".csv"),
            (20000, [*self.half_failing(), "--seeds", 20], "summary.json"),
        ]:
            command += ["-s", "heft", "-s", "mrws", "-o", "out", "--force"]
            done = self.slotsim(*command, status=1, preexec_fn=limit)
            self.assertRegex(done.stderr, r"cannot write \S*" + name)
            self.assert_unharmed()

    def start_endless(self, **options):
        """Returns the process, in a group of its own, once two simulations are under way."""
        command = ["compare", *SMALL[:2], "-w", self.write("endless.xml", ENDLESS), "--jobs", "2"]
        process = self.launch(*command, *["-s", "fifo"] * 3, "-o", "out", "--force", **options)
        self.until(lambda: len(list(self.folder.glob("out/.*/runs/*/.*/tasks.csv"))) == 2)
        return process

    def test_interruption(self):
        for send, number in (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM):
            with self.subTest(number.name):
                process = self.start_endless()
                send(process.pid, number)
                self.assertEqual(process.wait(60), 1)
                self.assertRaises(ProcessLookupError, os.killpg, process.pid, 0)
                self.assertIn("interrupted", process.stderr.read())
                self.assert_unharmed()

    def test_the_runners_are_killed(self):
        # LeakSanitizer's helper is a child too, and the program would wait for it for ever.
        process = self.start_endless(env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
        while process.poll() is None:  # a fresh runner takes the run that is left
            for child in children(process.pid):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(child, signal.SIGKILL)
            time.sleep(0.01)
        self.assertEqual(process.wait(60), 1)
        self.assertIn("was killed", process.stderr.read())
        self.assert_unharmed()

    def test_progress_shows_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.start_endless(stderr=terminal)
        shown = b""
        while b"runs" not in shown and select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"\d+% of 3 runs")
