"""slotsim sweep: the experiment file, and what results.csv holds."""

import os
import re

from harness import ROOT
from sweeps import GENERATED, HEAD, ONE_RACK, SMALL, SweepTest

BIGGER = "[scale small]\nworkload.workflows = 2\n[scale large]\nworkload.workflows = 5\n"


class Results(SweepTest):
    def test_a_row_is_what_generate_and_run_give(self):
        self.sweep(
            GENERATED.replace("geo:sites=2,classes=2,racks-per-site=1,hosts-per-rack=2", "paper")
            + "seed = 7\nseeds = 2\nplatform.servers = 5\nmodel = paper\nset.replication = 2\n"
            + "[factors]\nscheduler = ws:list=wsjr\nscheduler.placement = ea\n"
        )
        for row, seed in zip(self.rows("out/results.csv"), (7, 8), strict=True):
            alike = ["--seed", seed, "--force", "--set"]
            self.slotsim("generate", "platform", "paper", "-o", "p.xml", *alike, "servers=5")
            sizes = ["workflows=4", "--set", "max-input=512MiB"]
            self.slotsim("generate", "workload", "mixed", "-o", "w.xml", *alike, *sizes)
            inputs = ["-p", "p.xml", "-w", "w.xml", "-s", "ws:list=wsjr,placement=ea"]
            summary = self.json("run", *inputs, "--model", "paper", *alike, "replication=2")
            self.assertEqual((row["scheduler"], row["model"]), ("ws:list=wsjr", "paper"))
            for key, value in summary.items():
                if value is None:
                    self.assertEqual(row[key], "", key)
                elif isinstance(value, (int, float)):
                    self.assertAlmostEqual(float(row[key]), value, delta=1e-9 + abs(value) * 1e-14)

    def test_the_order_of_rows_and_columns(self):
        self.sweep(GENERATED + "seeds = 2\n" + BIGGER + "[factors]\nscheduler = heft fifo\n")
        expected = [
            (scheduler, scale, seed, workflows)
            for scheduler in ("heft", "fifo")
            for scale, workflows in (("small", "2"), ("large", "5"))
            for seed in "12"
        ]
        self.assertEqual(self.columns("scheduler", "scale", "seed", "workflows"), expected)
        header = self.table().splitlines()[0]
        self.assertRegex(header, rb"^scheduler,scale,seed,status,rdi,model,workflows,.*,error$")

    def test_rdi_by_hand(self):
        """The task takes 12, 6 or 3 s, after a start of 0 or 3 s."""
        study = self.write_one_task() + "{}\n[factors]\nset.map-speed = 1Gf 2Gf 4Gf\n"
        study += "set.job-startup = 0s 3s\n"
        makespans = [12, 15, 6, 9, 3, 6]
        for keys, expected in [
            ("", [0] * 6),
            ("rdi-by =", [75, 100, 25, 50, 0, 25]),
            ("rdi-by = set.job-startup", [100, 100, 100 / 3, 100 / 3, 0, 0]),
            ("rdi-by = seed\nrdi = max makespan_s", [25, 0, 75, 50, 100, 75]),
        ]:
            with self.subTest(keys):
                self.sweep(study.format(keys))
                rows = self.columns("makespan_s", "rdi")
                self.assertEqual([float(makespan) for makespan, _ in rows], makespans)
                for (_, rdi), wanted in zip(rows, expected):
                    self.assertAlmostEqual(float(rdi), wanted)
        self.sweep(study.format("rdi = max reservation_overrun_s"))
        self.assertEqual(set(self.columns("rdi")), {("",)})

    def test_schedulers_are_ranked_on_each_instance_by_default(self):
        self.assertEqual(self.sweep(SMALL)["rdi"]["by"], ["set.replication", "seed"])
        pairs = {}
        for *group, makespan, rdi in self.columns("set.replication", "seed", "makespan_s", "rdi"):
            pairs.setdefault(tuple(group), []).append((float(makespan), rdi))
        self.assertEqual(len(pairs), 6)
        for better, worse in map(sorted, pairs.values()):
            self.assertEqual((better[1], worse[1]), ("0", "100" if worse[0] > better[0] else "0"))

    def test_a_parameter_goes_to_the_schedulers_that_have_it(self):
        self.sweep(
            GENERATED
            + "scheduler.rho = 0.5\n[factors]\nscheduler.placement = ea ef\n"
            + "[planner plain]\n[planner tuned]\nscheduler = ws:rho=0.3\n"
            + "[planner tcc]\nscheduler = tcc\n"
        )
        expected = [
            ("", "plain", "fifo"),
            ("ea", "tuned", "ws:rho=0.3,placement=ea"),
            ("ea", "tcc", "tcc:rho=0.5,placement=ea"),
            ("ef", "tuned", "ws:rho=0.3,placement=ef"),
            ("ef", "tcc", "tcc:rho=0.5,placement=ef"),
        ]
        self.assertEqual(self.columns("scheduler.placement", "planner", "scheduler"), expected)

    def test_levels_that_come_to_the_same_are_run_once(self):
        outcome = self.sweep(GENERATED + '[name a]\n[name =b,"c]\n')
        self.assertEqual((outcome["ran"], outcome["shared"]), (1, 1))
        first, second = self.columns("name", "makespan_s")
        self.assertEqual(second, ("'=b,\"c", first[1]))

    def test_a_factor_may_take_the_name_of_a_figure(self):
        self.sweep(GENERATED + BIGGER.replace("scale", "workflows"))
        both = self.columns("workflows", "summary.workflows")
        self.assertEqual(both, [("small", "2"), ("large", "5")])

    def test_files_start_from_the_experiments_folder(self):
        (self.folder / "my study").mkdir()
        self.write_one_task()
        self.write("my study/lab.xml", (ROOT / "deployments/busy-lab.xml").read_text())
        text = f"{HEAD}platform = '{ROOT}/platforms/busy-lab.xml'\n"
        text += "workload = ../one.xml sort:input=1GiB\n"
        self.write("my study/a.ini", text + "[factors]\ndeployment = none lab.xml\n")
        self.slotsim("sweep", "my study/a.ini", "-o", "out")
        plain, deployed = self.columns("workflows", "makespan_s")
        self.assertEqual((plain[0], deployed[0]), ("2", "2"))
        self.assertNotEqual(plain[1], deployed[1])

    def test_stopping_at_the_plan(self):
        text = self.write_one_task() + "model = paper\nscheduler = ws\n"
        self.sweep(text)
        [(makespan, traffic)] = self.columns("makespan_s", "network_bytes")
        self.assertNotEqual(traffic, "")
        self.assertEqual(self.sweep(text + "stop-at-plan = true\n")["ran"], 1)
        self.assertEqual(self.columns("makespan_s", "network_bytes"), [(makespan, "")])

    def test_a_failure_is_a_row(self):
        study = self.write("study.ini", self.write_one_task() + "[factors]\nset.map-slots = 0 1\n")
        done = self.slotsim("sweep", study, "-o", "out", status=1)
        self.assertIn("set.map-slots 0, seed 1 failed: one.xml:1:", done.stderr)
        failed, sound = self.columns("status", "scheduler", "makespan_s", "rdi", "error")
        self.assertEqual(failed[:4], ("failed", "fifo", "", ""))
        self.assertIn("no worker has a map slot", failed[4])
        self.assertEqual(sound, ("ok", "fifo", "12", "0", ""))
        self.refused(["inspect", study], "study.ini: one.xml:1:", "no worker has a map slot")
        self.write(study, self.write_one_task() + "set.map-slots = 0\n")
        self.slotsim("sweep", study, "-o", "out", status=2)

    def test_notices_are_told_once(self):
        study = self.write("study.ini", GENERATED + "seeds = 2\nmodel = paper\nset.heartbeat = 1\n")
        self.assertEqual(self.slotsim("sweep", study, "-o", "out").stderr.count("heartbeat=0"), 1)

    def test_a_response_that_no_run_has_gets_a_notice(self):
        self.write("study.ini", self.write_one_task() + "rdi = max profit\n")
        said = self.slotsim("sweep", "study.ini", "-o", "out").stderr
        self.assertIn("no run has the figure 'profit'", said)
        self.assertEqual(self.columns("status", "rdi"), [("ok", "")])

    def test_the_quick_experiment(self):
        outcome = self.json("sweep", ROOT / "analysis/experiments/quick.ini", "-o", "out")
        self.assertEqual((outcome["runs"], outcome["failed"]), (3 * 2 * 4 * 5, 0))
        self.assertEqual(len(self.rows("out/results.csv")), outcome["runs"])


class Files(SweepTest):
    def plan(self, content):
        return self.json("sweep", self.write("study.ini", content), "--dry-run")

    def test_the_manuals_examples(self):
        manual = (ROOT / "docs/sweep.md").read_text()
        examples = re.findall(r"```ini\n(\[experiment].*?)```", manual, re.S)
        self.assertEqual([self.plan(text)["runs"] for text in examples[:2]], [4320, 8])

    def test_a_dry_run_writes_nothing(self):
        self.assertEqual(self.sweep(SMALL, "--dry-run")["to_run"], 12)
        self.assertFalse((self.folder / "out").exists())

    def test_inspect(self):
        facts = self.json("inspect", self.write("study.ini", "# A title\n" + SMALL))
        expected = {"format": "experiment", "factors": 2, "treatments": 4, "seeds": 3, "runs": 12}
        self.assertEqual(facts, expected)

    def test_files_as_people_type_them(self):
        clean = self.plan(SMALL)
        for content in [
            SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
            SMALL.encode("utf-16"),
            SMALL.replace(" ", "\N{NO-BREAK SPACE}"),
            SMALL.replace("\n", "  \n\n\t").replace(" = ", "="),
            SMALL.replace("1 2", "1, 2  # it's few").replace("fifo heft", "fifo; heft;"),
            SMALL.replace("[factors]", "; remark\n[ Factors ]").replace("seeds", "SEEDS"),
            "# Größe\n".encode("latin-1") + SMALL.encode(),
        ]:
            with self.subTest(content):
                self.assertEqual(self.plan(content), clean)

    def test_faults_name_their_line_and_remedy(self):
        many = " ".join(map(str, range(1, 1002)))
        for added, *phrases in [
            ("sheduler = ws", ":5:", "did you mean 'scheduler'"),
            ("replication = 2", ":5:", "did you mean 'set.replication'"),
            ("set.replicaton = 2", ":5:", "did you mean 'replication'"),
            ("set.replication = 0", ":5:", "too small"),
            ("set.replication = 1 2", ":5:", "move it to [factors]"),
            ("set.replication =", ":5:", "has no value"),
            ("scheduler = fifi", ":5:", "did you mean 'fifo'"),
            ("scheduler = ws:rh=1", ":5:", "did you mean 'rho'"),
            ("scheduler = ws\nscheduler.placment = ea", ":6:", "did you mean 'placement'"),
            ("scheduler = fair:config=absent.xml", ":5:", "absent.xml: cannot open"),
            ("scheduler = 'ws", ":5:", "quote is left open"),
            ("model = fats", ":5:", "did you mean 'fast'"),
            ("platform = geo", ":5:", "also on line 3"),
            ("platform.sites = 3", ":5:", "line 3 also sets"),
            (f"deployment = '{ONE_RACK}'", ":5:", "is a platform, not a deployment"),
            ("seeds = 1 2 3", ":5:", "one value"),
            ("seed = 4294967295\nseeds = 2", "last seed"),
            ("rdi = profit", ":5:", "'max profit'"),
            ("rdi = max proft", ":5:", "did you mean 'profit'"),
            ("rdi-by = size", ":5:", "unknown factor 'size'"),
            ("a title", ":5:", "KEY = VALUE"),
            ("[factor]", ":5:", "did you mean 'factors'"),
            ("[factors", ":5:", "heading"),
            ("[factors]\n[factors]", ":6:", "also on line 5"),
            ("[factors]\nseeds = 1 2", ":6:", "move it to [experiment]"),
            ("[factors]\nset.replication = 1,2", ":6:", "put spaces between levels"),
            ("[factors]\nset.replication = 1 1", ":6:", "twice"),
            ("[factors]\nworkload = mixd", ":6:", "did you mean 'mixed'"),
            ("[factors]\nworkload = absent.xml", ":6:", "absent.xml: cannot open"),
            ("[factors]\nmodel = fast exact\n[a b]\nmodel = fast", ":8:", "also sets model"),
            ("[factors]\nscheduler = ws:rho=1\nscheduler.rho = 0", ":7:", "line 6 also sets"),
            ("[a x]\nscheduler = ws\n[a y]\nscheduler.rho = 0", ":8:", "no scheduler of these"),
            ("[a x]\n[A x]", ":6:", "twice"),
            ("[seed x]", ":5:", "rename the factor"),
            ("[=a x]", ":5:", "cannot name a factor"),
            ("[slurm]\noption = -p", ":6:", "did you mean 'options'"),
            (f"seeds = 1000\n[factors]\nset.reduces = {many}", "1,001,000 combinations"),
        ]:
            with self.subTest(added[:60]):
                study = self.write("study.ini", GENERATED + added)
                self.refused(["sweep", study, "-o", "out"], "study.ini", *phrases)
        for content, phrase in [
            (GENERATED.replace("version = 1", "version = 2\nnovelty = 1"), "only 'version = 1'"),
            (GENERATED.replace("version = 1", ""), "no version"),
            (HEAD + "platform = geo", "has no workload"),
            (ONE_RACK.read_text(), "begin with [experiment]"),
        ]:
            self.refused(["sweep", self.write("study.ini", content), "-o", "out"], phrase)
        self.assertFalse((self.folder / "out").exists())

    def test_bad_usage(self):
        study = self.write("study.ini", SMALL)
        self.refused(["sweep", study], "-o DIR")
        self.refused(["sweep", study, "-o", study], "cannot write to")
        self.refused(["sweep", study, "-o", "out", "--jobs", 0], "--jobs")
        self.refused(["sweep", study, "-o", "out", "--slurm", "--memory", "1GB"], "--mem=SIZE")
        bare = {**os.environ, "PATH": self.folder}
        done = self.slotsim("sweep", study, "-o", "out", "--slurm", status=2, env=bare)
        self.assertIn("Slurm's commands", done.stderr)
