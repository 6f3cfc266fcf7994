"""gmap and its references, their presets, and VM types and edges in workload files."""

import json
import statistics
import xml.etree.ElementTree as ET

from harness import ROOT, CliTest

EXAMPLE = ["-p", ROOT / "platforms/two-servers.xml", "-w", ROOT / "workloads/two-users.xml"]
GENERATED = ["-p", "platform.xml", "-w", "workload.xml"]

TYPED = """<workload version="1">
  <vm-type id="large" cpu="2" memory="8GiB"/>
  <workflow id="w">
    <job id="first job"><map tasks="1" work="6Gf" vm="large"/></job>
    <job id="b"><map tasks="2" work="1Gf"/><reduce tasks="1" work="1Gf" vm="large"/></job>
    <job id="c" after="b"><map tasks="1" work="3Gf"/></job>
    <edge from="first job" to="b"/>
    <edge from="first job" to="c" data="3MB"/>
  </workflow>
</workload>"""


class GmapTest(CliTest):
    def generate(self, kind, **parameters):
        return ET.parse(self.make_input(kind, "gmap", **parameters)).getroot()


class Schedulers(GmapTest):
    def test_the_example(self):
        gmap, bdops = self.json("compare", *EXAMPLE, "-s", "gmap", "-s", "bdops", "--check")
        keys = ["makespan_s", "on_time_ratio", "planned_energy_j", "bdops_energy_j", "bdops_vms"]
        self.assertEqual([gmap[key] for key in keys], [10, 1, 21.5, 23.75, 2])
        self.assertEqual([bdops[key] for key in keys], [19, 0, 23.75, 23.75, 2])
        self.assertAlmostEqual(gmap["saving_over_bdops"], 2.25 / 23.75)
        self.assertEqual(bdops["energy_j"], 23.75)

    def test_every_workflow_rejected(self):
        example = (ROOT / "workloads/two-users.xml").read_text()
        self.write("hurried.xml", example.replace('"12s"', '"9s"'))
        cases = [
            ("gmap", "hurried.xml", "infeasible_workflows"),
            ("bdops", EXAMPLE[3], "dropped_workflows"),
        ]
        for name, workload, cause in cases:
            with self.subTest(name):
                run = ["run", *EXAMPLE[:3], workload, "-s", f"{name}:admission=on", "--check"]
                self.assertRegex(self.slotsim(*run).stdout, r"On time +0%")
                summary = self.json(*run, "-o", name, "--trace", "paje,perfetto")
                self.assertEqual(summary[cause], 2)
                for key in "maps", "on_time_ratio", "energy_j", "planned_energy_j", "vms":
                    self.assertEqual(summary[key], 0, key)
                self.assertIsNone(summary["saving_over_bdops"])
                saved = json.loads((self.folder / name / "summary.json").read_text())
                self.assertEqual(saved, summary)
                self.assertEqual(len(self.rows(f"{name}/workflows.csv")), 2)
                self.assertEqual(self.rows(f"{name}/tasks.csv"), [])
                self.slotsim("report", name)
                self.assertIn("admission=on", (self.folder / name / "report.html").read_text())

    def test_the_papers_model_runs_as_planned_under_every_model(self):
        self.generate("platform", servers=4, cpu=6, memory="5GiB")
        self.generate("workload", users=6, min_tasks=8, max_tasks=15, vm_types=3)
        for model in "fast", "exact", "simgrid", "paper":
            with self.subTest(model):
                options = ["-s", "gmap:depth=60", "--model", model, "--check", "-o", model]
                self.json("run", *GENERATED, *options)
                for row in self.rows(f"{model}/workflows.csv"):
                    self.assertAlmostEqual(float(row["end_s"]), float(row["planned_end_s"]))

    def test_threads_change_nothing(self):
        self.generate("platform")
        self.generate("workload", users=10)
        for threads in 1, 5:
            self.json("run", *GENERATED, "-s", "gmap", f"--set=threads={threads}", "-o", threads)
        for name in "summary.json", "tasks.csv":
            self.assertEqual(*((self.folder / run / name).read_bytes() for run in "15"))

    def test_the_references_share_their_roots(self):
        self.generate("platform")
        self.generate("workload", users=20, max_tasks=20)
        runs = self.json("compare", *GENERATED, "-s", "bdops", "-s", "gmap", "-s", "gmap-baseline")
        self.assertEqual({run["bdops_energy_j"] for run in runs}, {runs[0]["planned_energy_j"]})
        self.assertAlmostEqual(runs[0]["energy_j"], runs[0]["planned_energy_j"], places=4)


class Presets(GmapTest):
    def test_mu_is_over_the_planners_serial_length(self):
        self.generate("platform", cpu=64, memory="64GiB")
        for mu, late in (1, 0), (0.999, 12):
            self.generate("workload", users=12, vm_types=3, mu=mu)
            summary = self.json("run", *GENERATED, "-s", "bdops")
            self.assertEqual(summary["bdops_late_workflows"], late)
            self.assertEqual(summary["on_time_ratio"], 1 - late / 12)

    def test_graphs_and_deadlines(self):
        flows = self.generate("workload", users=200, mu=1, mu_spread=0.25).findall("workflow")
        sizes = [len(flow.findall("job")) for flow in flows]
        self.assertTrue(20 <= min(sizes) < 25 and 95 < max(sizes) <= 100)
        # Of n(n - 1)/2 pairs, each is an edge with a chance of 2/n.
        edges = sum(len(flow.findall("edge")) for flow in flows)
        self.assertAlmostEqual(edges / sum(size - 1 for size in sizes), 1, delta=0.04)
        works = [[int(task.get("work")[:-2]) for task in flow.iter("map")] for flow in flows]
        self.assertEqual({work for each in works for work in each}, set(range(1, 11)))
        factors = [float(f.get("deadline")[:-1]) / sum(each) for f, each in zip(flows, works)]
        self.assertTrue(0.75 <= min(factors) < 0.8 and 1.2 < max(factors) <= 1.25)
        self.assertAlmostEqual(statistics.mean(factors), 1, delta=0.04)

    def test_an_edge_takes_one_second_in_a_farm_and_three_between_farms(self):
        self.generate("workload", users=1, min_tasks=2, max_tasks=2, max_duration=1)
        for farms, transfer_s in (1, 1), (2, 3):
            self.generate("platform", servers=2, farms=farms)
            summary = self.json("run", *GENERATED, "-s", "round-robin")
            self.assertEqual(summary["makespan_s"], 2 + transfer_s)

    def test_refusals(self):
        for kind, setting, phrase in [
            ("platform", "farms=16", "farms (16) is above servers (15)"),
            ("platform", "min-beta=13", "is above max-beta"),
            ("workload", "mu-spread=0.9", "is above mu"),
            ("workload", "users=30000", "3,000,000 jobs"),
        ]:
            self.refused(["generate", kind, "gmap", "-o", "out.xml", "--set", setting], phrase)


class Files(GmapTest):
    def test_convert_keeps_types_and_edges(self):
        self.assertEqual(self.json("inspect", self.write("typed.xml", TYPED))["edges"], 3)
        self.slotsim("convert", "typed.xml", "-o", "copy.xml")
        copy = ET.parse(self.folder / "copy.xml").getroot()
        self.assertEqual(copy.find("vm-type").attrib, ET.fromstring(TYPED).find("vm-type").attrib)
        self.assertEqual([phase.tag for phase in copy.findall(".//*[@vm]")], ["map", "reduce"])
        self.assertEqual(
            [tuple(edge.attrib.values()) for edge in copy.iter("edge")],
            [("first job", "b"), ("first job", "c", "3MB"), ("b", "c")],
        )

    def test_files_may_repeat_a_type_if_they_agree(self):
        self.write("a.xml", TYPED)
        self.write("b.xml", TYPED.replace('id="w"', 'id="v"'))
        self.write("c.xml", TYPED.replace('id="w"', 'id="v"').replace("8GiB", "9GiB"))
        run = ["run", *EXAMPLE[:2], "-s", "gmap", "-w", "a.xml", "-w"]
        self.assertEqual(self.json(*run, "b.xml")["workflows"], 2)
        self.refused([*run, "c.xml"], "c.xml:2", "other sizes at a.xml:2")

    def test_faults(self):
        for old, new, *phrases in [
            ('6Gf" vm="large"', '6Gf" vm="lrage"', ":4:", "did you mean 'large'"),
            ('<vm-type id="large" cpu="2" memory="8GiB"/>', "", ":4:", "declare it"),
            ('cpu="2"', 'cpu="0"', ":2:", "the least allowed is 1"),
            ('to="c"', 'to="d"', ":8:", "unknown job 'd'"),
            ('from="first job" to="b"', 'from="c" to="b"', "cycle"),
            ('to="b"', 'to="c" data="1B"', ":8:", "a second edge"),
            ("3MB", "3s", ":8:", "unit"),
        ]:
            with self.subTest(new):
                self.refused(["inspect", self.write("bad.xml", TYPED.replace(old, new))], *phrases)

    def test_a_type_that_no_worker_can_host(self):
        run = ["run", *EXAMPLE[:2], "-w", self.write("typed.xml", TYPED), "-s", "gmap"]
        for setting in "slots=1", "memory=7GiB":
            self.refused([*run, "--set", setting], "typed.xml:2", "2 map slots and 8 GiB")
