"""slotsim report on a sweep's folder."""

import json
import re

from browser import BrowserTest
from sweeps import GENERATED, HEAD, SMALL, SweepTest

MARKUP = "</script><b>x"
# Makespans by load, scheduler and seed. The seeds' means are 15 and 25 for a, and 30 and 44 for b.
MAKESPANS = {"low": {"a": (10, 20), MARKUP: (20, 30)}, "high": {"a": (20, 30), MARKUP: (40, 58)}}
T_ONE_DEGREE = 12.706204736


class SweepReport(SweepTest):
    def write_by_hand(self):
        (self.folder / "out").mkdir()
        sweep = {
            "format": 1,
            "experiment": "study.ini",
            "factors": [
                {"name": "load", "levels": ["low", "high"]},
                {"name": "scheduler", "levels": [MARKUP, "a"]},
            ],
            "seed": 5,
            "seeds": 2,
            "rdi": {"figure": "makespan_s", "best": "min", "by": ["load"]},
            "figures": {"makespan_s": "makespan_s", "profit": "profit"},
        }
        self.write("out/sweep.json", json.dumps(sweep))
        rows = [
            f"{load},{scheduler},{5 + seed},{makespan / 2},{makespan},7,\n"
            for load, pairs in MAKESPANS.items()
            for scheduler in (MARKUP, "a")
            for seed, makespan in enumerate(pairs[scheduler])
        ]
        header = "load,scheduler,seed,rdi,makespan_s,profit,error\n"
        self.write("out/results.csv", header + "".join(rows))


class Data(SweepReport):
    def test_means_and_intervals_by_hand(self):
        self.write_by_hand()
        self.slotsim("report", "out")
        page = (self.folder / "out/report.html").read_text()
        data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
        first, second = data["ranking"]["cells"]
        self.assertEqual((first["levels"], first["runs"]), ([1], 4))
        # For two values, s / sqrt(2) is half their distance.
        for (mean, interval), expected, distance in [
            (first["figures"][1], 20, 10),
            (second["figures"][1], 37, 14),
            (data["ranking"]["lead"], 8.5, 2),
            (data["effects"][0]["cells"][1]["figures"][1], 37, 14),
            (data["interactions"][0]["cells"][2]["figures"][1], 49, 18),
        ]:
            self.assertEqual(mean, expected)
            self.assertAlmostEqual(interval, T_ONE_DEGREE * distance / 2, places=6)

    def test_damaged_files_are_refused(self):
        self.write_by_hand()
        table = self.table()
        for old, new, phrase in [
            (b"high,a,6", b"hihg,a,6", "results.csv:9: the sweep has no level 'hihg'"),
            (b"high,a,6", b"high,a,7", "results.csv:9: the sweep has no seed 7"),
            (b"profit", b"gain", "lacks 'profit'"),
        ]:
            self.write("out/results.csv", table.replace(old, new))
            self.refused(["report", "out"], phrase)
        self.write("out/sweep.json", "[]")
        self.refused(["report", "out"], "sweep.json; run the sweep again")


class Page(BrowserTest, SweepReport):
    def choose(self, index):
        self.browser.evaluate(
            f"figure.selectedIndex = {index}; figure.dispatchEvent(new Event('change'))"
        )

    def test_the_answer(self):
        self.write_by_hand()
        self.open()
        self.assertEqual(self.browser.texts("h1"), ["No clear winner: a has the lowest RDI"])
        self.assertIn(f"leads {MARKUP} by 8.5 points", self.browser.texts("#margin")[0])
        self.assertEqual(self.browser.texts("td")[:4], ["a", "4", "10 ± 32", "20 s ± 64 s"])
        self.assertEqual(self.browser.texts("b"), [])
        self.choose(2)
        self.assertEqual(self.browser.texts("th")[-1], "profit")
        self.assertEqual(self.browser.texts("td")[4], "7")

    def test_every_figure_draws_despite_failures(self):
        self.write("study.ini", SMALL.replace("set.replication = 1 2", "set.map-slots = 0 1"))
        self.slotsim("sweep", "study.ini", "-o", "out", status=1)
        self.open()
        self.assertIn("6 of 12 runs failed", self.browser.texts(".failure")[0])
        self.assertEqual(len(self.browser.texts("canvas")), 2)
        for index in range(len(self.browser.texts("option"))):
            self.choose(index)

    def test_a_winner_that_let_work_vanish(self):
        self.sweep(
            HEAD + "platform = paper:servers=4\nmodel = paper\n"
            "workload = paper:workflows=1,min-jobs=12,max-jobs=12\n"
            "[merging whole]\nscheduler = ws\n[merging lossy]\nscheduler = ws:accounting=paper\n"
        )
        self.open()
        self.assertEqual(self.browser.texts("h1"), ["lossy has the lowest RDI"])
        self.assertRegex(self.browser.texts(".failure")[0], r"lossy left out [\d.]+% of the work")

    def test_a_sweep_without_factors(self):
        self.sweep(GENERATED)
        self.open()
        self.assertEqual(self.browser.texts("h1"), ["1 of 1 run finished"])
        self.assertEqual(self.browser.texts("canvas"), [])
