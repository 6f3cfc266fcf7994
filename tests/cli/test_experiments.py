"""The experiment files that we ship. A new one needs no entry here."""

import re

from harness import ROOT, CliTest

FILES = sorted((ROOT / "analysis" / "experiments").glob("*.ini"))
PAPERS_RUNS = {"ws-calibration": 3 * 6 * 4 * 4 * 3 * 5, "ws-comparison": 4 * 3 * 3 * 5}


class Experiments(CliTest):
    def test_each_has_its_runs(self):
        runs = {
            file.stem: self.json("sweep", file, "-o", "out", "--dry-run")["runs"] for file in FILES
        }
        self.assertEqual({name: runs[name] for name in PAPERS_RUNS}, PAPERS_RUNS)
        self.assertGreater(min(runs.values()), 0)

    def test_the_manual_names_only_files_that_exist(self):
        manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
        named = set(re.findall(r"analysis/experiments/([\w-]+)\.ini", manual))
        self.assertTrue(named)
        self.assertLessEqual(named, {file.stem for file in FILES})

    def test_choices_of_ws_that_cannot_differ_share_a_run(self):
        inputs = {
            "platform": "paper:servers=4",
            "workload": "paper:workflows=3,min-jobs=30,max-jobs=40",
        }
        for kind, preset in inputs.items():
            name, settings = preset.split(":")
            options = (f"--set={setting}" for setting in settings.split(","))
            self.slotsim("generate", kind, name, *options, "-o", f"{kind}.xml")
        self.write(
            "e.ini",
            "[experiment]\nversion = 1\nplatform = platform.xml\nworkload = workload.xml\n"
            "model = paper\nscheduler = ws\n[factors]\nscheduler.list = wijd wijt\n"
            "scheduler.division = dfl df de\nscheduler.rho = 0.2 1\n",
        )
        # Under wijd: two of dfl, df and de. Under wijt no deadline is divided.
        self.assertEqual(self.json("sweep", "e.ini", "-o", "out", "--dry-run")["to_run"], 4 + 1)
        self.slotsim("sweep", "e.ini", "-o", "out")
        rows = self.rows("out/results.csv")
        self.assertEqual(len({row["scheduler"] for row in rows}), 12)
        for row in rows:
            files = ("-p", "platform.xml", "-w", "workload.xml")
            alone = self.json("run", *files, "--model=paper", "-s", row["scheduler"])
            self.assertAlmostEqual(float(row["makespan_s"]), alone["makespan_s"], 5)
