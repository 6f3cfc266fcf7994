"""DAX, WfFormat and Patterson files, the settings that shape them, and `slotsim convert`."""

import gzip
import json
import xml.etree.ElementTree as ElementTree

from harness import ROOT, SAMPLES, CliTest, needs_samples, sample_facts

DIAMOND = ROOT / "workloads" / "diamond.dax"
SWIM = ROOT / "workloads" / "six-jobs.tsv"
RACK = ROOT / "platforms" / "one-rack.xml"

# Every task finds a free core and its data, so a workflow lasts as long as its critical path.
AMPLE = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
  <host id="h" speed="1Gf" core="1100"><prop id="heartbeat" value="0"/></host>
</zone></platform>
"""

# The diamond again, between two dummies.
PATTERSON = """6 1
5
0 0 1 2
10 1 2 3 4
40 1 1 5
30 1 1 5
20 1 1 6
0 0 0
"""

# Name, seconds, parents, input files, output files.
TASKS = [
    ("join", 20, ["north", "south"], ["n2", "s2"], ["report"]),
    ("split", 10, [], ["readings"], ["n", "s"]),
    ("north", 40, ["split"], ["n"], ["n2"]),
    ("south", 30, ["split"], ["s"], ["s2"]),
]
MEGABYTES = {"readings": 200, "n": 120, "s": 80, "n2": 30, "s2": 20, "report": 10}
DIAMOND_FACTS = dict(jobs=4, edges=4, work_flop=100e9, input_bytes=450e6, output_bytes=260e6)
DIAMOND_ENDS = dict(split=10, north=50, south=40, join=70)


def wfformat(version):
    """The diamond in the layout of one version."""
    runtime, size = ("runtime", "size") if version < "1.4" else ("runtimeInSeconds", "sizeInBytes")
    if version == "1.5":
        specification = {
            "tasks": [
                dict(name="step", id=name, parents=parents, inputFiles=reads, outputFiles=writes)
                for name, _, parents, reads, writes in TASKS
            ],
            "files": [{"id": name, size: mb * 10**6} for name, mb in MEGABYTES.items()],
        }
        records = [{"id": name, runtime: seconds} for name, seconds, *_ in reversed(TASKS)]
        workflow = {"specification": specification, "execution": {"tasks": records}}
    else:
        tasks = []
        for number, (name, seconds, parents, reads, writes) in enumerate(TASKS):
            links = [(file, "input") for file in reads] + [(file, "output") for file in writes]
            files = [{"name": f, "link": link, size: MEGABYTES[f] * 10**6} for f, link in links]
            tasks.append(
                dict(name=name, id=str(number), parents=parents, files=files, **{runtime: seconds})
            )
        workflow = {"jobs" if version < "1.3" else "tasks": tasks}
    return json.dumps({"name": "w", "schemaVersion": version, "workflow": workflow}, indent=1)


def dax(*lines):
    """The given lines are numbered from 2."""
    return "\n".join(['<adag version="3.6" name="w">', *lines, "</adag>"])


def options(settings):
    return [word for setting in settings for word in ("--set", setting)]


class ImportTest(CliTest):
    def holds(self, file, *settings, **expected):
        facts = self.json("inspect", file, *options(settings))
        self.assertEqual({key: facts[key] for key in expected}, expected)

    def simulate(self, file, *settings, more=()):
        """Runs on the ample platform, and leaves the result in out/."""
        platform = self.write("ample.xml", AMPLE)
        arguments = ["-p", platform, "-w", file, *options(settings), *more]
        return self.json("run", *arguments, "-o", "out", "--force", "--check")

    def column(self, table, name, kind=str):
        return [kind(row[name]) for row in self.rows(f"out/{table}.csv")]

    def job_ends(self):
        return {row["job"]: float(row["end_s"]) for row in self.rows("out/jobs.csv")}

    def rejects(self, content, *phrases):
        self.refused(["inspect", self.write("bad", content)], *phrases)

    def converted(self, file, *settings):
        self.slotsim("convert", file, "-o", "native.xml", "--force", *options(settings))
        return ElementTree.parse(self.folder / "native.xml").getroot()

    def check_conversion(self, file, *settings, platform=RACK):
        self.converted(file, *settings)
        for folder, workload in ("a", [file, *options(settings)]), ("b", ["native.xml"]):
            self.slotsim("run", "-p", platform, "-w", *workload, "-o", folder, "--force")
        for name in "summary.json", "workflows.csv", "jobs.csv", "tasks.csv":
            direct, converted = ((self.folder / folder / name).read_bytes() for folder in "ab")
            self.assertTrue(direct == converted, f"{name} differs")


class Dax(ImportTest):
    def test_diamond(self):
        self.holds(DIAMOND, format="dax", workflows=1, maps=4, reduces=0, **DIAMOND_FACTS)
        self.simulate(DIAMOND)
        self.assertEqual(self.job_ends(), DIAMOND_ENDS)

    def test_gzipped(self):
        self.holds(self.write("w", gzip.compress(DIAMOND.read_bytes())), **DIAMOND_FACTS)

    def test_version_3_keeps_times_and_sizes_in_elements(self):
        text = dax(
            '<file name="a"><metadata key="size">100</metadata></file>',
            '<executable name="b"><metadata key="size">9999</metadata></executable>',
            '<job id="1"><metadata key="time"> 2 </metadata>',
            '  <argument>-i <file name="a"/></argument><uses name="a" link="input"/>',
            '  <uses name="b" link="output"><metadata key="size">20</metadata></uses></job>',
            '<dax id="2"><profile namespace="pegasus" key="runtime">3</profile>',
            '  <uses name="b" link="inout"/></dax>',
            '<job id="3" runtime="4"><metadata key="time">99</metadata></job>',
        )
        self.holds(self.write("w", text), jobs=3, work_flop=9e9, input_bytes=120, output_bytes=40)

    def test_negative_values_count_as_zero_with_one_notice(self):
        text = dax(
            '<job id="a" runtime="-1"><uses file="f" link="input" size="-5"/></job>',
            '<job id="b" runtime="-2"><uses file="g" link="input" size="7"/></job>',
            '<job id="c" runtime="3"/>',
        )
        self.holds(self.write("w", text), work_flop=3e9, input_bytes=7)
        (note,) = self.slotsim("inspect", "w").stderr.splitlines()
        self.assertIn("count as zero (run times: 2, file sizes: 1)", note)

    def test_missing_run_times_need_a_default(self):
        self.rejects(dax('<job id="a"/>'), "bad:2:", "no task has a run time", "default-runtime")
        self.rejects(dax('<job id="a" runtime="1"/>', '<job id="b"/>'), "bad:3:", "task 'b'")
        self.holds("bad", "default-runtime=1min", work_flop=61e9)
        self.holds("bad", "dag-task-work=2Gf", work_flop=4e9)

    def test_ids_lose_their_white_space_and_stay_distinct(self):
        text = dax(
            '<job id="a_b" runtime="1"/><job id="a b" runtime="2"/><job id="&lt;é" runtime="4"/>',
            '<child ref="&lt;é"><parent ref="a b"/><parent ref="a b"/></child>',
        )
        self.simulate(self.write("w", text))
        self.assertEqual(self.job_ends(), {"a_b": 1, "a_b-2": 2, "<é": 6})
        self.check_conversion("w")

    def test_the_same_file_three_times(self):
        self.assertEqual(self.simulate(DIAMOND, more=["-w", DIAMOND] * 2)["jobs"], 12)
        names = sorted(self.column("workflows", "workflow"))
        self.assertEqual(names, ["diamond", "diamond-2", "diamond-3"])

    def test_bad_input(self):
        job = '<job id="alpha" runtime="1"/>'
        for lines, *phrases in [
            ([], "bad:1:", "no task"),
            ([job, job], "bad:3:", "duplicate task 'alpha'", "line 2"),
            (['<job runtime="1"/>'], "bad:2:", "lacks the attribute 'id'"),
            (['<job id="" runtime="1"/>'], "bad:2:", "is empty"),
            (['<job id="a" runtime="1,5"/>'], "bad:2:", "not a number"),
            (['<job id="a"><metadata key="time">x</metadata></job>'], "bad:2:", "not a number"),
            (['<job id="a"><uses file="f" link="imput"/></job>'], "bad:2:", "mean 'input'"),
            ([job, '<chlid ref="alpha"/>'], "bad:3:", "did you mean 'child'"),
            ([job, '<child ref="alpha"><parent ref="alpah"/></child>'], "bad:3:", "mean 'alpha'"),
            ([job, '<child ref="x"><parent ref="alpha"/></child>'], "bad:3:", "'x', a child"),
            ([job, '<child ref="alpha"><parent ref="alpha"/></child>'], "bad:2:", "cycle"),
        ]:
            with self.subTest(lines):
                self.rejects(dax(*lines), *phrases)
        self.rejects(dax(job)[:-7], "truncated")


class WfFormat(ImportTest):
    def test_every_version(self):
        for version in "1.0", "1.1", "1.2", "1.3", "1.4", "1.5":
            with self.subTest(version):
                self.holds(self.write("w", wfformat(version)), format="wfformat", **DIAMOND_FACTS)
                self.simulate("w")
                self.assertEqual(self.job_ends(), DIAMOND_ENDS)

    def test_children_are_dependencies_too(self):
        tasks = [dict(name="a", runtime=1, children=["b"]), dict(name="b", runtime=1)]
        self.holds(self.write("w", json.dumps({"workflow": {"tasks": tasks}})), edges=1)

    def test_an_unlisted_file_is_empty(self):
        self.write("w", wfformat("1.5").replace('"id": "readings"', '"id": "other"'))
        self.holds("w", input_bytes=250e6)
        self.assertIn("without a size", self.slotsim("inspect", "w").stderr)

    def test_bad_input(self):
        for version, old, new, *phrases in [
            ("1.5", '"1.5"', '"2.0"', "schemaVersion '2.0'"),
            ("1.5", '"name": "w",', '"name": "w"', "bad:3:", "malformed"),
            ("1.5", "{", "Title\n{", "bad:1:", "malformed"),
            ("1.5", '"execution"', '"other"', "no task has a run time", "default-runtime"),
            ("1.5", '"id": "north"', '"id": "south"', "duplicate task 'south'"),
            ("1.5", '"id": "north"', '"id": "east"', "task 'north'", "specification lacks it"),
            ("1.5", '"id": "north"', '"di": "north"', "bad:34:", 'no "id"'),
            ("1.4", '"tasks"', '"steps"', "no list of tasks"),
            ("1.4", '"parents": []', '"parents": ["join"]', "cycle"),
            ("1.4", '"parents": []', '"parents": ["jion"]', "parent of 'split'", "mean 'join'"),
            ("1.4", '"parents": []', '"parents": "join"', "bad:35:", "not a list"),
            ("1.4", '"parents": []', '"parents": [{}]', "bad:35:", "list of names"),
            ("1.0", '"runtime": 20', '"runtime": "n/a"', "bad:30:", "not a number"),
            ("1.0", '"runtime": 20', '"runtime": 1e308', "job 'join'", "too large"),
            ("1.0", '"input"', '"in"', "bad:14:", '"input" or "output"'),
        ]:
            with self.subTest(new):
                self.rejects(wfformat(version).replace(old, new, 1), "bad:", *phrases)
        self.rejects(wfformat("1.5")[:300], "truncated")
        self.rejects(wfformat("1.5") * 2, "a second workflow")


class Patterson(ImportTest):
    def test_dummies_run_too(self):
        self.holds(self.write("net.rcp", PATTERSON), format="patterson", edges=6, work_flop=100e9)
        self.simulate("net.rcp")
        self.assertEqual(self.column("workflows", "workflow"), ["net"])
        self.assertEqual(self.job_ends(), dict(zip("123456", [0, 10, 50, 40, 70, 70])))
        self.assertEqual(self.column("tasks", "outcome"), ["done"] * 6)

    def test_line_breaks_carry_no_meaning(self):
        for separator in " ", "\t", "\r\n":
            text = "\n# from RanGen\n" + separator.join(PATTERSON.split()) + "\x1a"
            self.holds(self.write("w", text), format="patterson", jobs=6, edges=6)

    def test_a_swim_trace_of_digits_stays_one(self):
        self.holds(self.write("w", "1 0 0 0 0 0\n2 1 1 5 5 5\n"), format="swim", jobs=2)
        self.holds(self.write("w", "2009 10\njob0 0 0 1 1 1\n"), format="swim", jobs=1)

    def test_bad_input(self):
        for old, new, *phrases in [
            ("6 1", "7 1", "bad:8:", "truncated"),
            ("0 0 0\n", "0 0 0\n9\n", "bad:9:", "follows the last of 6"),
            ("1 1 6", "1 1 7", "bad:7:", 'successor="7"', "most allowed is 6"),
            ("1 1 6", "1 1 2", "bad:4:", "cycle"),
            ("40", "forty", "bad:5:", "duration", "not a number"),
        ]:
            with self.subTest(new):
                self.rejects(PATTERSON.replace(old, new), *phrases)


class Settings(ImportTest):
    def test_reference_speed(self):
        self.assertEqual(self.simulate(DIAMOND, "reference-speed=2Gf")["makespan_s"], 140)

    def test_a_shape_conserves_work_and_data(self):
        shape = "dag-maps=5", "dag-reduces=2"
        self.holds(DIAMOND, *shape, maps=20, reduces=8, shuffle_bytes=260e6, **DIAMOND_FACTS)
        # 70 s * (0.75 / 5 + 0.25 / 2), and 70 s * (0.5 / 5 + 0.5 / 2).
        self.assertAlmostEqual(self.simulate(DIAMOND, *shape)["makespan_s"], 19.25, 5)
        halved = self.simulate(DIAMOND, *shape, "dag-reduce-share=0.5")
        self.assertAlmostEqual(halved["makespan_s"], 24.5, 5)

    def test_a_shape_with_sizes_of_its_own(self):
        sizes = "dag-map-input=1MB", "dag-task-work=1Gf", "dag-output-ratio=0.5"
        expected = dict(work_flop=28e9, input_bytes=20e6, shuffle_bytes=10e6, output_bytes=10e6)
        self.holds(DIAMOND, "dag-maps=5", "dag-reduces=2", *sizes, **expected)

    def test_deadline_and_price(self):
        for deadline in "deadline=35s", "deadline-factor=0.5":
            summary = self.simulate(DIAMOND, deadline, "profit=100", "penalty=2")
            figures = [summary[key] for key in ("on_time_ratio", "penalty", "profit")]
            self.assertEqual(figures, [0, 70, 30])
        self.assertIsNone(self.simulate(DIAMOND)["profit"])

    def test_swim_deadlines_count_from_submission(self):
        self.write("w", "a\t5\t5\t0\t0\t0\nb\t8\t3\t0\t0\t0\n")
        self.assertEqual(self.simulate("w", "deadline=10s", "profit=4")["profit"], 8)
        self.assertEqual(self.column("workflows", "deadline_s", float), [15, 18])

    def test_a_workflow_keeps_its_own_terms(self):
        job = '<job id="j"><map tasks="2" work="1Gf"><task index="1" work="3Gf"/></map></job>'
        self.write(
            "w",
            f'<workload><workflow id="a" deadline="9s" profit="1">{job}</workflow>'
            f'<workflow id="b">{job}</workflow></workload>',
        )
        self.simulate("w", "deadline-factor=2", "profit=5")
        self.assertEqual(self.column("workflows", "deadline_s", float), [9, 6])
        self.assertEqual(self.column("workflows", "profit", float), [1, 5])

    def test_two_kinds_of_deadline(self):
        both = options(["deadline=1s", "deadline-factor=2"])
        self.refused(["inspect", DIAMOND, *both], "keep one")


class Convert(ImportTest):
    def test_every_format_runs_the_same(self):
        terms = "deadline-factor=1.1", "profit=0.1", "penalty=0.3"
        files = DIAMOND, SWIM, self.write("j", wfformat("1.5")), self.write("p", PATTERSON)
        for file in *files, *sorted((ROOT / "workloads").glob("*.xml")):
            with self.subTest(file):
                self.check_conversion(file)
                self.check_conversion(file, *terms, "dag-maps=7", "dag-reduces=3", "reduces=9")

    def test_every_attribute_is_written_and_no_default(self):
        text = """<workload version="1">
          <workflow id="a&#9;&quot;&amp;" submit="1000.1s" deadline="0.3s" profit="0" user="u"
                    queue="q" priority="-2">
            <job id="x" after="y"><map tasks="1"/></job>
            <job id="y">
              <map tasks="4" input="64MiB" work="1.5Gf" work-per-byte="0.1f" output-ratio="0">
                <task input="0B"><replica host="node1"/><replica host="node2"/></task>
                <task index="2" work="0.30000000000000004f" output="7B"/>
              </map>
              <reduce tasks="2" chunk="256MB" output="0B" skew="1"><task share="3"/></reduce>
            </job>
          </workflow>
        </workload>"""
        written = self.converted(self.write("w", text))
        self.assertEqual(
            [(element.tag, element.attrib) for element in written.iter()],
            [(element.tag, element.attrib) for element in ElementTree.fromstring(text).iter()],
        )

    def test_a_file_name_that_a_comment_cannot_hold(self):
        self.assertEqual(self.converted(self.write("a---b-", PATTERSON))[0].get("id"), "a---b-")

    def test_a_file_is_replaced_only_if_forced(self):
        self.write("w.xml", "mine")
        self.refused(["convert", DIAMOND, "-o", "w.xml"], "--force")
        self.refused(["convert", self.write("bad", dax()), "-o", "w.xml", "--force"], "no task")
        self.assertEqual((self.folder / "w.xml").read_text(), "mine")
        said = self.json("convert", DIAMOND, "-o", "w.xml", "--force")
        self.assertEqual((said["format"], said["output"], said["jobs"]), ("dax", "w.xml", 4))
        self.holds("w.xml", format="workload", **DIAMOND_FACTS)

    def test_bad_usage(self):
        self.refused(["convert", DIAMOND], "-o WORKLOAD.xml")
        self.refused(["convert", RACK, "-o", "w.xml"], "this is a platform")
        self.refused(["convert", DIAMOND, "-o", "."], "not a regular file")
        self.refused(["convert", DIAMOND, "-o", "missing/w.xml"], "cannot write missing/w.xml")
        self.assertEqual(list(self.folder.iterdir()), [])


@needs_samples
class Samples(ImportTest):
    def check_samples(self, kind, name, jobs_key, total_key, path_key):
        samples = sample_facts(kind)
        self.assertTrue(samples)
        for file, facts in samples.items():
            with self.subTest(file.name):
                settings = [] if total_key in facts else ["default-runtime=1s"]
                found = self.json("inspect", file, *options(settings))
                self.assertEqual(
                    (found["format"], found["jobs"], found["edges"]),
                    (name, int(facts[jobs_key]), int(facts["edges"])),
                )
                self.check_conversion(file, *settings)
                if settings:
                    continue
                if "output_bytes" in facts and "negative_sizes" not in facts:
                    self.assertEqual(found["output_bytes"], int(facts["output_bytes"]))
                # The facts are rounded to milliseconds.
                if "negative_runtimes" not in facts:
                    total_s = float(facts[total_key])
                    self.assertAlmostEqual(found["work_flop"] / 1e9, total_s, delta=1e-3)
                makespan_s = self.simulate(file, "deadline-factor=1")["makespan_s"]
                for seconds in makespan_s, *self.column("workflows", "deadline_s", float):
                    self.assertAlmostEqual(seconds, float(facts[path_key]), delta=1e-3)

    def test_dax(self):
        self.check_samples("dax", "dax", "jobs", "total_runtime_s", "critical_path_s")

    def test_wfformat(self):
        self.check_samples("wfformat", "wfformat", "tasks", "total_runtime_s", "critical_path_s")

    def test_patterson(self):
        self.check_samples("rcp", "patterson", "activities", "total_duration", "critical_path")

    def test_swim_converts_without_loss(self):
        for file in sample_facts("swim"):
            with self.subTest(file.name):
                self.converted(file)
                direct = self.json("inspect", file)
                self.holds("native.xml", **direct | {"format": "workload"})
                if direct["jobs"] < 100:
                    self.check_conversion(file)

    def test_five_versions_of_one_run_give_one_graph(self):
        def plain(name):  # from 1.2 on, names end in a number
            return name.split("_ID0")[0]

        graphs = [
            {
                plain(job.get("id")): (set(map(plain, job.get("after", "").split())), job[0].attrib)
                for job in self.converted(file).iter("job")
            }
            for file in SAMPLES.glob("wfformat/*epigenomics*")
        ]
        self.assertEqual(len(graphs[0]), 41)
        self.assertEqual(graphs, graphs[:1] * 5)
