"""The result folder: what it holds, and that no failure harms it."""

import hashlib
import json
import os
import pty
import resource
import select
import signal
from pathlib import Path
from xml.sax.saxutils import quoteattr

from harness import ROOT, CliTest, children

PLATFORM = ROOT / "platforms/one-rack.xml"
WORKLOAD = ROOT / "workloads/sort.xml"
RUN = ["run", "-p", PLATFORM, "-w", WORKLOAD]

FIGURES = """scheduler model seed workflows jobs maps reduces makespan_s mean_job_time_s
    mean_task_time_s on_time_ratio penalty profit local_map_ratio network_bytes energy_j
    cross_site_bytes planned_makespan_s planned_on_time_ratio planned_profit vanished_work_ratio
    reservations reserved_bytes reservation_overrun_s always_on_energy_j cost
    makespan_bound_s""".split()
# Of RUN, which has one site, no terms and no plan.
NULL_FIGURES = """on_time_ratio penalty profit cost cross_site_bytes planned_makespan_s
    planned_on_time_ratio planned_profit vanished_work_ratio reservations
    reserved_bytes reservation_overrun_s""".split()
COLUMNS = {
    "workflows.csv": "workflow submit_s deadline_s end_s tardiness_s penalty profit user queue "
    "planned_end_s",
    "jobs.csv": "workflow job ready_s start_s end_s maps reduces planned_end_s predicted_end_s",
    "tasks.csv": "workflow job phase task attempt host slot start_s input_end_s compute_end_s "
    "end_s outcome locality",
    "reservations.csv": "workflow job phase task attempt from to bytes bytes_per_s start_s "
    "quoted_end_s end_s overrun_s outcome",
    "links.csv": "link bytes reserved_bytes background_bytes utilisation",
    "hosts.csv": "host rack site cores map_slots reduce_slots containers",
    "sites.csv": "from_site to_site bytes",
    "link_use.csv": "link start_s end_s utilisation reserved_utilisation background_utilisation",
    "power.csv": "start_s end_s power_w always_on_power_w",
    "groups.csv": "kind name workflows jobs slowdown slot_s preemptions wasted_slot_s",
}

ONE_HOST = """<platform version="4.1"><zone id="z" routing="Full">
    <host id={name} speed="1Gf" {more}/></zone></platform>"""
# Minutes of work in little memory, so that it is still running when a test stops it.
ENDLESS = """<workload><workflow id="w"><job id="j">
    <map tasks="400000" input="1MB" work="1Gf"/><reduce tasks="40000"/>
</job></workflow></workload>"""


class FolderTest(CliTest):
    def contents(self, name):
        """Every entry, hidden ones included."""
        return {p.name: p.is_file() and p.read_bytes() for p in (self.folder / name).iterdir()}

    def load(self, name):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))


class Contents(FolderTest):
    def test_files_keys_and_columns(self):
        printed = self.json(*RUN, "-o", "new/out")
        self.assertEqual(set(self.contents("new/out")), {"summary.json", "manifest.json", *COLUMNS})
        self.assertEqual(self.load("new/out/summary.json"), printed)
        self.assertLessEqual(set(FIGURES), set(printed))
        for key in NULL_FIGURES:
            self.assertIsNone(printed[key], key)
        for (name, columns), count in zip(COLUMNS.items(), (1, 1, 160 + 20, 0, 2 * 20, 20, 1)):
            self.assertEqual(len(self.rows("new/out/" + name)), count)
            header = (self.folder / "new/out" / name).read_text().splitlines()[0]
            self.assertLessEqual(set(columns.split()), set(header.split(",")))

    def test_links_and_reservations_by_hand(self):
        # Background takes 20 MB/s and leaves 80, of which half is booked: 120 MB take 3 s.
        self.write(
            "p.xml",
            """<platform version="4.1"><zone id="z" routing="Full"><host id="a" speed="1Gf"/>
            <host id="b" speed="1Gf"><prop id="slots" value="0"/></host>
            <link id="l" bandwidth="100MBps"/><route src="a" dst="b"><link_ctn id="l"/></route>
            </zone></platform>""",
        )
        self.write(
            "w.xml",
            """<workload><traffic from="a" to="b" rate="20MBps"/><workflow id="w"><job id="j">
            <map tasks="1" input="120MB" work="1Gf" output="0"><task><replica host="b"/></task>
            </map></job></workflow></workload>""",
        )
        self.slotsim(*"run -p p.xml -w w.xml -s shsa:reservable=0.5 -o out".split())
        (booking,) = self.rows("out/reservations.csv")
        self.assertEqual(
            ",".join(booking.values()), "w,j,map,0,0,b,a,120000000,40000000,0,3,3,0,done"
        )
        (link,) = self.rows("out/links.csv")
        self.assertEqual(",".join(link.values()), "l,120000000,120000000,80000000,0.5")

    def test_a_plan_is_reported_beside_the_simulated_times(self):
        # Two maps of 10 s share the one core, which a plan does not foresee.
        self.write("p.xml", ONE_HOST.format(name='"a"', more=""))
        self.write(
            "w.xml",
            """<workload><workflow id="w" deadline="15s" profit="100" penalty="2">
            <job id="j"><map tasks="2" work="10Gf"/></job></workflow></workload>""",
        )
        run = "run -p p.xml -w w.xml -s heft --set map-slots=2 --set heartbeat=0".split()
        summary = self.json(*run, "-o", "o")
        for key, simulated, planned in [
            ("makespan_s", 20, 10),
            ("on_time_ratio", 0, 1),
            ("profit", 100 - 2 * 5, 100),
        ]:
            self.assertAlmostEqual(summary[key], simulated)
            self.assertAlmostEqual(summary["planned_" + key], planned)
        for name in "o/jobs.csv", "o/workflows.csv":
            self.assertEqual(float(self.rows(name)[0]["planned_end_s"]), 10)
        self.assertAlmostEqual(self.json(*run, "--model", "paper")["makespan_s"], 10)

    def test_the_summary_follows_from_the_tables(self):
        workload = ROOT / "workloads/analytics.xml"
        summary = self.json("run", "-p", PLATFORM, "-w", workload, "-o", "o")
        workflows, jobs, tasks = (self.rows(f"o/{n}.csv") for n in ("workflows", "jobs", "tasks"))
        terms = {"etl": (600, 5000, 16.7), "join": (30 + 240, 2000, 10), "query": (60 + 30, 300, 5)}
        late = {}
        for row in workflows:
            deadline, profit, rate = terms[row["workflow"]]
            tardiness = late[row["workflow"]] = max(0, float(row["end_s"]) - deadline)
            self.assertEqual(float(row["deadline_s"]), deadline)
            self.assertAlmostEqual(float(row["tardiness_s"]), tardiness, 6)
            self.assertAlmostEqual(float(row["profit"]), profit - rate * tardiness, 6)
        penalty = sum(late[name] * terms[name][2] for name in terms)
        self.assertGreater(penalty, 0)

        def mean_span(rows, since):
            return sum(float(row["end_s"]) - float(row[since]) for row in rows) / len(rows)

        maps = [row for row in tasks if row["phase"] == "map"]
        for key, expected in {
            "makespan_s": max(float(row["end_s"]) for row in tasks),
            "mean_job_time_s": mean_span(jobs, "ready_s"),
            "mean_task_time_s": mean_span(tasks, "start_s"),
            "local_map_ratio": sum(row["locality"] == "node" for row in maps) / len(maps),
            "on_time_ratio": list(late.values()).count(0) / 3,
            "penalty": penalty,
            "profit": 5000 + 2000 + 300 - penalty,
        }.items():
            self.assertAlmostEqual(summary[key], expected, 6, key)

    def test_the_manifest_hashes_every_input(self):
        platform = ROOT / "platforms/busy-lab.xml"
        deployment = ROOT / "deployments/busy-lab.xml"
        self.slotsim("run", "-p", platform, "-d", deployment, "-w", WORKLOAD, "-o", "out")
        manifest = self.load("out/manifest.json")
        profiles = [ROOT / f"platforms/profiles/shared-{kind}.txt" for kind in ("host", "link")]
        self.assertEqual(
            {entry["file"]: entry["sha256"] for entry in manifest["inputs"]},
            {
                str(path): hashlib.sha256(path.read_bytes()).hexdigest()
                for path in (platform, deployment, WORKLOAD, *profiles)
            },
        )
        self.assertEqual(f"slotsim {manifest['version']}\n", self.slotsim("--version").stdout)

    def test_the_manifest_has_the_speculation_that_ran(self):
        everything = ["--set", "speculation=hadoop", "--check", "--trace", "paje,perfetto"]
        for scheduler, rule in ("fifo", "hadoop"), ("late", "late"):
            self.slotsim(*RUN, *everything, "-s", scheduler, "-o", rule)
            self.assertEqual(self.load(f"{rule}/manifest.json")["settings"]["speculation"], rule)

    def test_a_seed_fixes_every_byte(self):
        results = []
        for folder, seed in ("a", 5), ("b", 5), ("c", 6):
            self.slotsim(*RUN, "--seed", seed, "-o", folder)
            results.append(self.contents(folder))
            del results[-1]["manifest.json"]
        self.assertEqual(results[0], results[1])
        self.assertNotEqual(results[0]["tasks.csv"], results[2]["tasks.csv"])

    def test_names_stay_text(self):
        plain = ['say "hi"', "a,b", "two\nlines", "Größe 节点 ✅", "R&D <1>", "%s%n"]
        formulas = ["=1+1", "@x", "+x", "-x"]
        for name, cell in [(name, name) for name in plain] + [(f, "'" + f) for f in formulas]:
            with self.subTest(name):
                text = quoteattr(name)
                self.write("p.xml", ONE_HOST.format(name=text, more=""))
                self.write(
                    "w.xml",
                    f"<workload><workflow id={text} user={text}><job id={text}>"
                    '<map tasks="1"/></job></workflow></workload>',
                )
                self.slotsim("run", "-p", "p.xml", "-w", "w.xml", "-o", "out", "--force")
                (task,), (workflow,) = self.rows("out/tasks.csv"), self.rows("out/workflows.csv")
                cells = task["workflow"], task["job"], task["host"], workflow["user"]
                self.assertEqual(cells, (cell,) * 4)


class Safety(FolderTest):
    def setUp(self):
        super().setUp()
        self.slotsim(*RUN, "-o", "out")
        self.write("out/notes.txt", "mine")
        self.earlier = self.contents("out")

    def assert_unharmed(self):
        self.assertEqual(self.contents("out"), self.earlier)

    def start_endless_run(self, **streams):
        """Returns the process and, once it has started, the id of its child."""
        command = ["run", "-p", PLATFORM, "-w", self.write("endless.xml", ENDLESS)]
        process = self.launch(*command, "-o", "out", "--force", **streams)
        self.until(lambda: list(self.folder.glob("out/.*/tasks.csv")))
        [child] = children(process.pid)
        return process, child

    def test_only_force_replaces_a_result(self):
        self.refused([*RUN, "--seed", "2", "-o", "out"], "exists", "--force")
        self.assert_unharmed()
        self.slotsim(*RUN, "--seed", "2", "-o", "out", "--force")
        self.assertEqual(self.load("out/summary.json")["seed"], 2)
        self.assertEqual(set(self.contents("out")), set(self.earlier))
        self.assertEqual(self.contents("out")["notes.txt"], b"mine")

    def test_failed_runs(self):
        self.write("dies.txt", "0 1\n1 0\n")
        self.write("dies.xml", ONE_HOST.format(name='"a"', more='speed_file="dies.txt"'))
        self.write("cut.xml", "<platform>")
        for platform, status in ("dies.xml", 1), ("cut.xml", 2):
            for folder in "out", "new/deeper":
                arguments = ["run", "-p", platform, "-w", WORKLOAD, "-o", folder, "--force"]
                self.refused(arguments, status=status)
            self.assert_unharmed()
            self.assertFalse((self.folder / "new").exists())

    def test_a_full_disk(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        done = self.slotsim(*RUN, "-o", "out", "--force", status=1, preexec_fn=limit)
        self.assertIn("cannot write tasks.csv", done.stderr)
        self.assertEqual(done.stdout, "")
        self.assert_unharmed()

    def test_interruption(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            with self.subTest(number.name):
                process, child = self.start_endless_run()
                process.send_signal(number)
                self.assertEqual(process.wait(60), 1)
                self.assertIn("interrupted", process.stderr.read())
                self.assertFalse(Path(f"/proc/{child}").exists())
                self.assert_unharmed()

    def test_the_simulation_is_killed(self):
        process, child = self.start_endless_run()
        os.kill(child, signal.SIGKILL)
        self.assertEqual(process.wait(60), 1)
        self.assertIn("memory", process.stderr.read())
        self.assert_unharmed()

    def test_the_program_is_killed(self):
        process, child = self.start_endless_run()
        ended = os.pidfd_open(child)
        self.addCleanup(os.close, ended)
        process.kill()
        self.assertTrue(select.select([ended], [], [], 60)[0])
        self.assertLessEqual(self.earlier.items(), self.contents("out").items())

    def test_progress_shows_on_a_terminal_and_is_erased(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        process, _ = self.start_endless_run(stderr=terminal)

        def read_until(word):
            shown = b""
            while word not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 4096)
            return shown

        self.assertRegex(read_until(b"simulated"), rb"\d+% +[\d,]+ of 440,000 tasks")
        process.terminate()
        self.assertIn(b"\r\033[Kslotsim: interrupted", read_until(b"interrupted"))
        self.assertEqual(process.stdout.read(), "")
