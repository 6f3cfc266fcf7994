"""Energy and cost in the result folder and the report, and wattages in a platform."""

import json
import re

from harness import ROOT, SAMPLES, CliTest, needs_samples

SITES = ["-p", ROOT / "platforms/three-sites.xml", "-w", ROOT / "workloads/analytics.xml"]
LATE_MAP = """<workload><workflow id="w" submit="6s"><job id="j"><map tasks="1" work="1Gf"/></job>
    </workflow></workload>"""


class Energy(CliTest):
    def total(self, name, column):
        return sum(float(row[column]) for row in self.rows(f"out/{name}.csv"))

    def integral(self, column):
        return sum(
            float(row[column]) * (float(row["end_s"]) - float(row["start_s"]))
            for row in self.rows("out/power.csv")
        )

    def host(self, wattages, pstate=0):
        self.write("w.xml", LATE_MAP)
        self.write(
            "p.xml",
            f"""<platform version="4.1"><zone id="z" routing="Full">
            <host id="a" speed="1Gf,500Mf" core="2" pstate="{pstate}">
            <prop id="wattage_per_state" value="{wattages}"/></host></zone></platform>""",
        )
        return "run -p p.xml -w w.xml".split()

    def test_every_file_adds_up_to_the_summary(self):
        settings = "--set price=0.5 --set noise=1 --set speculation-lag=5s".split()
        summary = self.json("run", *SITES, "-s", "late", *settings, "-o", "out")
        self.assertGreater(summary["wasted_slot_s"], 0)
        self.slotsim("report", "out")
        page = (self.folder / "out/report.html").read_text()
        run = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["schedulers"][0]["run"]
        charted = [sum(watts) * run["span"] / len(watts) for watts in run["power"]]
        for key, parts in {
            "energy_j": [self.total("workflows", "energy_j"), self.integral("power_w"), charted[0]],
            "always_on_energy_j": [self.integral("always_on_power_w"), charted[1]],
            "cost": [self.total("workflows", "cost")],
        }.items():
            for part in [*parts, self.total("hosts", key)]:
                self.assertAlmostEqual(part / summary[key], 1, 7, key)

    def test_power_begins_at_the_first_submission(self):
        # At pstate 1, one of two cores works for 2 s at 60 + 40/2 W.
        summary = self.json(*self.host("1:2, 50W : 60 : 0.1kW", pstate=1), "-o", "out")
        self.assertAlmostEqual(summary["always_on_energy_j"], 160)
        for row in self.rows("out/power.csv"):
            self.assertEqual(row["always_on_power_w"], "80" if float(row["start_s"]) >= 6 else "0")

    def test_the_curve_gives_way_to_wattages_with_a_notice(self):
        done = self.slotsim(*self.host("10:30, 1:2"), "--set", "power-scale=1kW", "--json")
        self.assertAlmostEqual(json.loads(done.stdout)["energy_j"], 20)
        self.assertIn("power-scale does not apply to 'a'", done.stderr)

    def test_bad_wattages_are_refused_with_their_line(self):
        for wattages, pstate, phrase in [
            ("100", 0, "IDLE:ALL-CORES"),
            ("93,5:200,5", 0, "decimal points"),
            ("", 0, "no entry for pstate 0"),
            ("1:2", 1, "no entry for pstate 1"),
            ("1:-2", 0, "negative"),
            ("1:2V", 0, "unknown unit"),
        ]:
            self.refused(self.host(wattages, pstate), "p.xml:3", phrase)

    @needs_samples
    def test_simgrids_own_example(self):
        # One of MyHost1's four cores works for 10 s, while two other hosts idle at 100 W.
        self.write("w.xml", LATE_MAP)
        platform = SAMPLES / "platforms/energy_platform.xml"
        summary = self.json("run", "-p", platform, "-w", "w.xml", "--set", "heartbeat=0")
        self.assertAlmostEqual(summary["energy_j"], 10 * 120)
        self.assertAlmostEqual(summary["always_on_energy_j"], 10 * (120 + 2 * 100))
