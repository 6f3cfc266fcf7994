"""slotsim generate. Expected values come from each preset's definition, worked out by hand."""

import math
import re
import statistics
import xml.etree.ElementTree as ET
from collections import Counter

from harness import ROOT, CliTest

PRESETS = [
    ("platform", "paper"),
    ("platform", "geo"),
    ("platform", "batch"),
    ("platform", "gmap"),
    ("workload", "paper"),
    ("workload", "sort"),
    ("workload", "wordcount"),
    ("workload", "mixed"),
    ("workload", "batch"),
    ("workload", "gmap"),
]
FAMILIES = ["random", "cybershake", "genome", "ligo", "montage"]
MIB, GIB = 2**20, 2**30
UNITS = {"": 1, "s": 1, "B": 1, "f": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9, "MiB": MIB, "GiB": GIB}
UNITS.update({"Mf": 1e6, "Gf": 1e9, "MBps": 1e6})


def quantity(element, key, default=None):
    if key not in element.attrib:
        return default
    number, unit = re.fullmatch(r"(.*\d)([A-Za-z]*)", element.get(key)).groups()
    return float(number) * UNITS[unit]


def command(kind, preset, output="out.xml", **parameters):
    settings = [f"--set={key.replace('_', '-')}={value}" for key, value in parameters.items()]
    return ["generate", kind, preset, "-o", output, *settings]


def serialised(elements):
    return [ET.tostring(element).strip() for element in elements]


class Graph:
    """A workflow's precedences. Reading fails unless the jobs are in a topological order."""

    def __init__(self, workflow):
        self.parents, self.children, self.level = {}, {}, {}
        for job in workflow:
            name, parents = job.get("id"), job.get("after", "").split()
            self.parents[name], self.children[name] = parents, []
            self.level[name] = 1 + max((self.level[parent] for parent in parents), default=0)
            for parent in parents:
                self.children[parent].append(name)
        self.size = len(self.parents), sum(map(len, self.parents.values()))
        self.longest_path = max(self.level.values())
        self.widths = [len(self.at(level + 1)) for level in range(self.longest_path)]

    def at(self, level):
        return [job for job in self.level if self.level[job] == level]

    def degrees(self):
        """How many jobs have each (level, parents, children)."""
        return Counter(
            (level, len(self.parents[job]), len(self.children[job]))
            for job, level in self.level.items()
        )


class GenerateTest(CliTest):
    def generate(self, kind, preset, output="out.xml", seed=1, **parameters):
        self.slotsim(*command(kind, preset, output, **parameters), "--seed", seed, "--force")
        return ET.parse(self.folder / output).getroot()

    def assert_mean(self, values, mean, variance):
        """Within four standard errors."""
        error = math.sqrt(variance / len(values))
        self.assertAlmostEqual(statistics.fmean(values), mean, delta=4 * error)

    def assert_share(self, flags, share):
        self.assert_mean(flags, share, share * (1 - share))

    def assert_uniform(self, values, least, most):
        self.assertGreaterEqual(min(values), least * (1 - 1e-5))
        self.assertLessEqual(max(values), most * (1 + 1e-5))
        self.assert_mean(values, (least + most) / 2, (most - least) ** 2 / 12)
        self.assert_share([value < least + (most - least) / 4 for value in values], 0.25)


class PaperPlatform(GenerateTest):
    def test_servers_follow_their_distributions(self):
        zone = self.generate("platform", "paper").find("zone")
        self.assertEqual(zone.get("routing"), "Cluster")
        self.assertEqual(zone.find("prop").attrib, {"id": "block-size", "value": "256MB"})

        def property_values(key):
            return [quantity(prop, "value") for prop in zone.findall(f"host/prop[@id='{key}']")]

        self.assert_uniform(property_values("map-speed"), 2e6, 6e6)
        self.assert_uniform(property_values("reduce-speed"), 1e6, 3e6)
        self.assert_uniform([quantity(link, "bandwidth") for link in zone.iter("link")], 10e6, 50e6)
        slots = property_values("map-slots")
        self.assertEqual(len(slots), 1000)
        self.assertEqual(set(slots), {2, 3, 4, 5, 6})
        self.assert_mean(slots, 4, 2)
        self.assertEqual(property_values("reduce-slots"), slots)
        self.assertEqual([quantity(host, "core") / 2 for host in zone.iter("host")], slots)

    def test_slot_range(self):
        root = self.generate("platform", "paper", servers=200, min_slots=6, max_slots=12)
        cores = {quantity(host, "core") for host in root.iter("host")}
        self.assertEqual(cores, set(range(12, 25, 2)))


class PaperShapes(GenerateTest):
    def graph(self, family, size, **more):
        root = self.generate(
            "workload", "paper", workflows=1, family=family, min_jobs=size, max_jobs=size, **more
        )
        return Graph(root[0])

    def test_cybershake(self):
        graph = self.graph("cybershake", 51)  # (51 - 4) / 2 = 23 pairs
        self.assertEqual(graph.size, (50, 92))
        roots, pairs = {(1, 0, 12): 1, (1, 0, 11): 1}, {(2, 1, 2): 23, (3, 1, 1): 23}
        self.assertEqual(graph.degrees(), {**roots, **pairs, (3, 23, 0): 1, (4, 23, 0): 1})

    def test_genome(self):
        graph = self.graph("genome", 51)  # (51 - 4) / 4 = 11 chains
        self.assertEqual(graph.size, (48, 57))
        chains = {(level, 1, 1): 11 for level in (2, 3, 4, 5)}
        ends = {(1, 0, 11): 1, (6, 11, 1): 1, (7, 1, 1): 1, (8, 1, 0): 1}
        self.assertEqual(graph.degrees(), {**chains, **ends})

    def test_ligo(self):
        graph = self.graph("ligo", 87)  # 3 blocks
        self.assertEqual(graph.size, (66, 75))
        first = {(1, 0, 1): 15, (2, 1, 1): 15, (3, 5, 5): 3}
        second = {(4, 1, 1): 15, (5, 1, 1): 15, (6, 5, 0): 3}
        self.assertEqual(graph.degrees(), {**first, **second})

    def test_montage(self):
        graph = self.graph("montage", 54)  # 12 roots, so 11 + 10 pairs
        self.assertEqual(graph.size, (51, 2 * 21 + 21 + 1 + 2 * 12 + 12 + 3))
        self.assertEqual(graph.widths, [12, 21, 1, 1, 12, 1, 1, 1, 1])
        roots = graph.at(1)
        self.assertCountEqual(
            [graph.parents[job] for job in graph.at(2)],
            [[roots[i], roots[i + gap]] for gap in (1, 2) for i in range(12 - gap)],
        )
        self.assertCountEqual(
            [graph.parents[job] for job in graph.at(5)], [[root, *graph.at(4)] for root in roots]
        )

    def test_staged(self):
        # Jobs and edges of a stage, edges between two stages (sinks x roots), its longest path.
        stages = {
            "cybershake": (22, 36, 2 * 2, 4),
            "genome": (20, 22, 1 * 1, 8),
            "ligo": (22, 25, 1 * 5, 6),
            "montage": (23, 40, 1 * 5, 9),
        }
        for family, (jobs, edges, joints, depth) in stages.items():
            with self.subTest(family):
                graph = self.graph(family, 109, staged="true")  # 4 stages
                self.assertEqual(graph.size, (4 * jobs, 4 * edges + 3 * joints))
                self.assertEqual(graph.longest_path, 4 * depth)
                self.assertEqual(graph.widths, 4 * graph.widths[:depth])

    def test_random_has_one_source_one_sink_and_the_size_asked_for(self):
        for size in (2, 3, 60):
            root = self.generate("workload", "paper", workflows=40, min_jobs=size, max_jobs=size)
            for graph in map(Graph, root):
                self.assertEqual(graph.size[0], size)
                self.assertEqual(graph.widths[0], 1)
                self.assertEqual(list(graph.children.values()).count([]), 1)

    def test_random_layers_hold_one_to_five_chains(self):
        root = self.generate("workload", "paper", workflows=500, min_jobs=32, max_jobs=32)
        chains = [len(graph.children[graph.at(1)[0]]) for graph in map(Graph, root)]
        self.assertEqual(set(chains), {1, 2, 3, 4, 5})
        self.assert_mean(chains, 3, 2)

    def test_smallest_graphs(self):
        for family, size in ("cybershake", 8), ("genome", 8), ("ligo", 22), ("montage", 11):
            self.assertEqual(self.graph(family, size).size[0], size)
            too_small = command("workload", "paper", family=family, min_jobs=size - 1)
            self.refused(too_small, f"{size}; raise min-jobs")


class PaperWorkload(GenerateTest):
    def assert_normal_count(self, counts, mean, variance):
        """A normal value rounded to a whole number, given that this is at least 1."""
        cdf = statistics.NormalDist(mean, math.sqrt(variance)).cdf
        chance = {n: (cdf(n + 0.5) - cdf(n - 0.5)) / (1 - cdf(0.5)) for n in range(1, 400)}
        centre = sum(n * p for n, p in chance.items())
        second, fourth = (sum((n - centre) ** k * p for n, p in chance.items()) for k in (2, 4))
        self.assertGreaterEqual(min(counts), 1)
        self.assert_mean(counts, centre, second)
        self.assert_mean([(n - centre) ** 2 for n in counts], second, fourth - second**2)

    def test_jobs_follow_their_distributions(self):
        root = self.generate("workload", "paper")
        self.assertEqual(len(root), 50)
        self.assert_uniform([len(workflow) for workflow in root], 50, 500)
        self.assert_share([job.find("reduce") is None for job in root.iter("job")], 0.5)
        for tag, size, mean, variance in ("map", "input", 154, 558), ("reduce", "chunk", 19, 145):
            phases = list(root.iter(tag))
            self.assert_normal_count([int(phase.get("tasks")) for phase in phases], mean, variance)
            self.assert_uniform([quantity(phase, "output-ratio", 1) for phase in phases], 0, 10)
            self.assertEqual({quantity(phase, size) for phase in phases}, {256e6})
            self.assertEqual({quantity(phase, "work-per-byte") for phase in phases}, {1})

    def test_deadlines_and_money(self):
        cases = [({"family": family}, 1950) for family in FAMILIES]
        cases.append(({"family": "montage", "staged": 1, "tightness": 0.1}, 195))
        cases.append(({"budget_slots": 10}, 50 * 16 + 100 * 2))
        for parameters, budget in cases:
            with self.subTest(**parameters):
                root = self.generate("workload", "paper", workflows=100, max_jobs=70, **parameters)
                per_job = [quantity(flow, "deadline") / Graph(flow).longest_path for flow in root]
                self.assert_uniform(per_job, budget, 2 * budget)
                self.assert_uniform([quantity(flow, "profit") for flow in root], 1000, 10000)
                for flow in root:
                    self.assertEqual(quantity(flow, "submit", 0), 0)
                    penalty = 2 * quantity(flow, "profit") / quantity(flow, "deadline")
                    self.assertEqual(quantity(flow, "penalty"), penalty)

    def test_reduce_sizes(self):
        split = self.generate("workload", "paper", workflows=1, reduce_size="split")
        self.assertEqual({reduce.get("chunk") for reduce in split.iter("reduce")}, {None})
        literal = self.generate("workload", "paper", workflows=1, reduce_size="literal")
        jobs = literal.findall(".//job[reduce]")
        self.assertEqual(len(jobs), len(split.findall(".//reduce")))
        for maps, reduces in jobs:
            output = int(maps.get("tasks")) * 256e6 * quantity(maps, "output-ratio")
            self.assertAlmostEqual(quantity(reduces, "chunk"), output, delta=1)

    def test_spellings_of_staged(self):
        def text(word):
            self.generate("workload", "paper", workflows=1, family="genome", staged=word)
            return (self.folder / "out.xml").read_text()

        on, off = ({*map(text, words)} for words in (["true", "yes", 1], ["false", "NO", 0]))
        self.assertEqual((len(on), len(off), len(on | off)), (1, 1, 2))

    def test_staging_the_random_family_gives_a_notice(self):
        done = self.slotsim(*command("workload", "paper", workflows=1, staged="true"))
        self.assertIn("no effect", done.stderr)


class GeoPlatform(GenerateTest):
    def test_counts_and_classes(self):
        shape = {"sites": 2, "racks_per_site": 2, "hosts_per_rack": 5, "cores": 4, "map_slots": 3}
        root = self.generate("platform", "geo", classes=3, speed="8Gf", speed_spread=4, **shape)
        speeds = [quantity(rack, "speed") for rack in root.iter("cluster")]
        self.assertEqual(speeds, [8e9, 4e9, 2e9, 8e9])
        facts = self.json("inspect", "out.xml")
        keys = "sites", "racks", "hosts", "cores", "map_slots", "reduce_slots"
        self.assertEqual([facts[key] for key in keys], [2, 4, 20, 80, 60, 80])

    def test_containers(self):
        self.generate("platform", "geo", slots=5, classes=1)
        facts = self.json("inspect", "out.xml")
        self.assertEqual(facts["containers"], 5 * 240)
        self.assertEqual(facts["min_speed_flops"], 4e9)

    def test_one_route_for_each_rack_and_site(self):
        root = self.generate("platform", "geo", sites=10, racks_per_site=50)
        self.assertEqual(len(root.findall(".//zoneRoute")), 500 + 10)

    def read_times(self, holders, readers):
        """Each reader runs one map, whose 1 GB of input lies on one of the holders."""
        actors = "".join(
            f'<actor host="{host}" function="worker">'
            f'<prop id="map-slots" value="{int(host in readers)}"/></actor>'
            for host in holders + readers
        )
        master = f'<actor host="{holders[0]}" function="master"/>'
        self.write("actors.xml", f'<platform version="4.1">{master}{actors}</platform>')
        tasks = "".join(f'<task><replica host="{host}"/></task>' for host in holders)
        self.write(
            "read.xml",
            f'<workload><workflow id="w"><job id="j"><map tasks="{len(holders)}" input="1GB"'
            f' output-ratio="0">{tasks}</map></job></workflow></workload>',
        )
        inputs = ["-p", "out.xml", "-d", "actors.xml", "-w", "read.xml"]
        self.slotsim("run", *inputs, "--set", "heartbeat=0", "-o", "result", "--force")
        rows = self.rows("result/tasks.csv")
        return [round(float(row["input_end_s"]) - float(row["start_s"]), 6) for row in rows]

    def test_transfer_times(self):
        self.generate(
            "platform",
            "geo",
            hosts_per_rack=4,
            host_bandwidth="100MBps",
            oversubscription=8,  # so an uplink carries 4 x 100 / 8 = 50 MB/s
            lan_latency="1ms",
            wan_bandwidth="10MBps",
            wan_latency="100ms",
        )
        holders = ["site0-rack0-host0", "site0-rack0-host1"]
        cases = [
            (["site0-rack0-host2", "site0-rack0-host3"], 1000 / 100 + 0.002),
            (["site0-rack1-host0"], 1000 / 50 + 0.004),
            (["site0-rack1-host0", "site0-rack2-host0"], 1000 / 25 + 0.004),
            (["site1-rack0-host0"], 1000 / 10 + 0.104),
            (["site1-rack0-host0", "site2-rack3-host0"], 1000 / 5 + 0.104),
        ]
        for readers, seconds in cases:
            with self.subTest(readers):
                times = self.read_times(holders[: len(readers)], readers)
                self.assertEqual(times, [round(seconds, 6)] * len(readers))


class Benchmarks(GenerateTest):
    def totals(self, preset, **parameters):
        self.generate("workload", preset, **parameters)
        facts = self.json("inspect", "out.xml")
        keys = "maps", "reduces", "input_bytes", "shuffle_bytes", "output_bytes", "work_flop"
        return [round(facts[key]) for key in keys]

    def test_sort(self):
        work = (16 + 3) * 1e9 + 2 * 40 * 1e9
        totals = self.totals("sort", input="1GB", split_size="64MB", reduces=3, skew=1)
        self.assertEqual(totals, [16, 3, 1e9, 1e9, 1e9, work])
        self.assertEqual(self.totals("sort", input="2.5GiB")[:2], [20, 3])

    def test_wordcount(self):
        work = (10 + 1) * 1e9 + 2 * (400 * 1e9 + 100 * 50e6)
        totals = self.totals("wordcount", input="1GB", split_size="100MB", work_factor=2)
        self.assertEqual(totals, [10, 1, 1e9, 50e6, 10e6, work])

    def test_input_below_one_split(self):
        self.assertEqual(self.totals("sort", input="1kB")[:3], [1, 1, 1000])


class Mixed(GenerateTest):
    def test_distributions(self):
        root = self.generate("workload", "mixed", workflows=4000, max_input="128GiB")
        submits = [quantity(flow, "submit", 0) for flow in root]
        gaps = [later - earlier for earlier, later in zip(submits, submits[1:])]
        self.assertGreaterEqual(min(gaps), 0)
        self.assert_mean(gaps, 15, 15**2)
        self.assert_share([gap > 15 for gap in gaps], math.exp(-1))

        splits = [int(flow[0][0].get("tasks")) for flow in root]
        self.assertLessEqual(max(splits), 1024)
        for least, tail in (4, 1 / 2), (256, 1 / 16):  # n^-0.5, less the 1/32 beyond 1024
            self.assert_share([n >= least for n in splits], (tail - 1 / 32) / (1 - 1 / 32))

        self.assert_share([len(flow) > 1 for flow in root], 0.25)
        self.assertEqual({Graph(flow).size for flow in root}, {(1, 0), (2, 1), (3, 2), (4, 3)})
        self.assert_share(["deadline" in flow.attrib for flow in root], 0.3)
        self.assertEqual(
            {(flow.get("user"), flow.get("queue")) for flow in root},
            {(f"user{n}", f"queue{n % 3}") for n in range(8)},
        )

    def test_terms(self):
        sizes = {"min_input": "3GB", "max_input": "3GB", "split_size": "100MB", "max_jobs": 1}
        root = self.generate("workload", "mixed", deadline_share=1, tightness=1000, **sizes)
        # 30 maps of 1 + 4 s make two waves on 20 slots; 3 reduces of 1 + 40 s make one.
        sorts = root.findall("workflow/job[@id='sort0']/..")
        budget, core_seconds = 30 + 2 * 5 + 41, 30 * 5 + 3 * 41
        self.assert_uniform([quantity(flow, "deadline") / 1000 / budget for flow in sorts], 1, 2)
        self.assert_uniform([quantity(flow, "profit") / core_seconds for flow in sorts], 1, 3)
        for flow in root:
            lost = quantity(flow, "penalty") * quantity(flow, "deadline")
            self.assertAlmostEqual(lost / quantity(flow, "profit"), 1, places=4)


class Batch(GenerateTest):
    def test_machines_follow_their_distributions(self):
        zone = self.generate("platform", "batch", machines=1000, racks=4).find("zone")
        machines = zone.findall("host")[:-1]
        speeds = [quantity(host, "speed") / 1e6 for host in machines]
        self.assertTrue(514 <= min(speeds) and max(speeds) <= 3 * 1028)
        mean_square = (771**2 + 514**2 / 12) * (1 + 4 + 9) / 3
        self.assert_mean(speeds, 771 * 2, mean_square - (771 * 2) ** 2)
        links = zone.findall("link")[:-1]
        self.assert_uniform([quantity(link, "bandwidth") for link in links], 500e6, 1000e6)
        prices = [quantity(prop, "value") for prop in zone.findall("host/prop[@id='price']")]
        self.assert_uniform(prices, 1, 100)
        facts = self.json("inspect", "out.xml")
        self.assertEqual([facts["racks"], facts["containers"]], [4, 1000])

    def test_lengths_follow_their_distributions(self):
        # The second of six uniforms has the mean 2/7 and the variance 2 x 5 / (7 x 7 x 8). Cutting
        # a normal at three deviations leaves 97.3% of its variance.
        for lengths, mean, variance in [
            ("uniform", 1 / 2, 1 / 12),
            ("normal", 1 / 2, 0.973 / 36),
            ("right-skewed", 2 / 7, 10 / 392),
            ("left-skewed", 5 / 7, 10 / 392),
        ]:
            with self.subTest(lengths):
                root = self.generate("workload", "batch", tasks=3000, lengths=lengths)
                parts = [(quantity(task, "work") - 5e9) / 95e9 for task in root.iter("task")]
                self.assertTrue(len(parts) == 3000 and 0 <= min(parts) and max(parts) <= 1)
                self.assert_mean(parts, mean, variance)
                self.assertAlmostEqual(statistics.variance(parts) / variance, 1, delta=0.1)
        self.assert_uniform([quantity(task, "input") for task in root.iter("task")], 300e6, 5000e6)

    def test_a_task_takes_its_length_and_its_transfer(self):
        zone = self.generate("platform", "batch", "one.xml", machines=1).find("zone")
        root = self.generate("workload", "batch", tasks=1, batches=2, start="1h", interval="2h")
        speed = quantity(zone.find("host"), "speed")
        bandwidth = quantity(zone.find("link"), "bandwidth")
        last = root.findall(".//task")[-1]
        run_s = quantity(last, "work") / speed + quantity(last, "input") / bandwidth
        summary = self.json("run", "-p", "one.xml", "-w", "out.xml")
        self.assertAlmostEqual(summary["makespan_s"], 3 * 3600 + run_s, places=5)


class EveryPreset(GenerateTest):
    def test_same_seed_gives_the_same_bytes_and_inspect_agrees(self):
        for kind, preset in PRESETS:
            with self.subTest(kind=kind, preset=preset):
                name = f"{kind}-{preset}"
                said = self.json(*command(kind, preset, name), "--seed", 7)
                self.generate(kind, preset, seed=7)
                first, second = ((self.folder / each).read_bytes() for each in (name, "out.xml"))
                self.assertTrue(first == second)
                self.assertEqual((said["file"], said["preset"], said["seed"]), (name, preset, 7))
                facts = self.json("inspect", name)
                counts = ["workflows", "jobs", "maps", "reduces"]
                for key in counts if kind == "workload" else ["hosts"]:
                    self.assertEqual(said[key], facts[key])

    def test_more_keeps_the_first_ones_and_a_new_seed_does_not(self):
        for kind, preset, key, tag in [
            ("platform", "paper", "servers", "host"),
            ("workload", "paper", "workflows", "workflow"),
            ("workload", "mixed", "workflows", "workflow"),
        ]:
            few, more, other = (
                serialised(self.generate(kind, preset, seed=seed, **{key: count}).iter(tag))
                for seed, count in [(1, 3), (1, 5), (2, 3)]
            )
            self.assertEqual(few, more[:3])
            self.assertFalse(set(few) & set(other))

    def test_the_heading_is_enough_to_make_the_file_again(self):
        self.generate("workload", "mixed", seed=9, workflows=5, interarrival="100ms", tail=0.7)
        text = (self.folder / "out.xml").read_text()
        seed, words = re.search(r"with seed (\d+) and(.*?)-->", text, re.S).groups()
        self.generate("workload", "mixed", seed=seed, **dict(w.split("=") for w in words.split()))
        self.assertEqual((self.folder / "out.xml").read_text(), text)

    def test_small_runs_keep_the_invariants(self):
        self.generate("platform", "paper", "paper.xml", servers=12)
        self.generate("platform", "geo", "geo.xml", sites=2, racks_per_site=2, hosts_per_rack=3)
        small = {"workflows": 1, "min_jobs": 22, "max_jobs": 22}
        cases = [("paper.xml", "paper", {"family": family, **small}) for family in FAMILIES]
        cases += [("geo.xml", name, {"input": "3GB"}) for name in ("sort", "wordcount")]
        cases += [("geo.xml", "mixed", {"workflows": 30, "max_input": "4GiB"})]
        for platform, preset, parameters in cases:
            with self.subTest(preset, **parameters):
                root = self.generate("workload", preset, **parameters)
                summary = self.json("run", "-p", platform, "-w", "out.xml", "--check")
                maps = sum(quantity(phase, "tasks") for phase in root.iter("map"))
                self.assertEqual(summary["maps"], maps)

    def test_help_and_manual_list_every_parameter(self):
        everything = self.slotsim("generate", "--help").stdout
        manual = (ROOT / "docs" / "generate.md").read_text()
        titles = re.compile(r"^(platform|workload) (\w+):", re.M)
        self.assertEqual(titles.findall(everything), PRESETS)
        for kind, preset in PRESETS:
            text = self.slotsim("generate", kind, preset, "--help").stdout
            self.assertEqual(titles.findall(text), [(kind, preset)])
            for name in self.json(*command(kind, preset), "--force")["parameters"]:
                self.assertIn(f"  {name}=", text)
                self.assertIn(f"`{name}`", manual)


class Refusals(GenerateTest):
    def tearDown(self):
        self.assertFalse((self.folder / "out.xml").exists())

    def test_misspellings(self):
        self.refused(command("platfrom", "paper"), "did you mean 'platform'")
        self.refused(command("workload", "wordcont"), "did you mean 'wordcount'")
        self.refused(command("platform", "sort"), "expected one of: paper, geo")
        self.refused(command("platform", "paper", server=5), "did you mean 'servers'")
        self.refused(command("workload", "paper", family="montag"), "did you mean 'montage'")
        self.refused(command("workload", "paper", staged="ture"), "did you mean 'true'")

    def test_bad_usage(self):
        self.refused(["generate", "platform"], "an argument is missing")
        self.refused(["generate", "platform", "paper"], "-o FILE")
        self.refused(command("platform", "paper") + ["--set", "servers"], "KEY=VALUE")
        self.refused(command("platform", "paper") + ["--seed", "-1"], "--seed")

    def test_bad_values(self):
        self.refused(command("platform", "paper", servers=0), "the least allowed is 1")
        self.refused(command("platform", "paper", min_slots=7), "min-slots (7) is above max-slots")
        self.refused(command("platform", "geo", slots=2, map_slots=1), "both 'slots' and")
        self.refused(command("platform", "geo", wan_bandwidth="5GB"), "unknown unit")
        self.refused(command("workload", "paper", tightness=0), "too small")
        self.refused(command("workload", "paper", max_jobs=10), "is above max-jobs")
        self.refused(command("workload", "paper", family="genome", staged=1, min_jobs=21), "22")
        self.refused(command("workload", "mixed", min_input="1TB"), "is above max-input")

    def test_limits(self):
        for kind, preset, parameters, what in [
            ("platform", "paper", {"servers": 10**6, "max_slots": 26}, "52,000,000 slots"),
            ("platform", "geo", {"sites": 101, "racks_per_site": 100}, "10,100 racks"),
            ("platform", "geo", {"hosts_per_rack": 10**5}, "1,200,000 hosts"),
            ("platform", "geo", {"hosts_per_rack": 100, "cores": 10**5}, "240,000,000 slots"),
            ("workload", "paper", {"workflows": 4001}, "2,000,500 jobs"),
            ("workload", "paper", {"tightness": 10**6}, "to a deadline"),
            ("workload", "sort", {"input": "1PB", "split_size": "1MB"}, "1,000,000,000 maps"),
            ("workload", "mixed", {"workflows": 10**6}, "4,000,000 jobs"),
            ("workload", "mixed", {"split_size": "1KiB"}, "maps in a job"),
            ("workload", "mixed", {"interarrival": 10**9}, "to a submission"),
        ]:
            self.refused(command(kind, preset, **parameters), what, "the most allowed")

    def test_a_file_is_replaced_only_with_force(self):
        self.write("mine.xml", "mine")
        self.refused(command("workload", "sort", "mine.xml"), "--force")
        self.assertEqual((self.folder / "mine.xml").read_text(), "mine")
        self.assertEqual(self.generate("workload", "sort", "mine.xml").tag, "workload")
