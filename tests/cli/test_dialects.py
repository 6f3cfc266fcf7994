"""Files as people and their programs save them give the clean file's result."""

import gzip
import json

from harness import ROOT, CliTest

CLEAN = {
    "platform": """<?xml version="1.0" encoding="UTF-8"?>
<platform version="4.1">
  <zone id="lab" routing="Full">
    <host id="é" speed="1Gf" speed_file="profile"/>
    <host id="b" speed="2Gf"/>
    <link id="wire" bandwidth="1Gbps" latency="1ms"/>
    <route src="é" dst="b"><link_ctn id="wire"/></route>
  </zone>
</platform>
""",
    "deployment": """<platform version="4.1">
  <actor host="é" function="master"><prop id="map-slots" value="2"/></actor>
</platform>
""",
    "workload": """<workload version="1">
  <workflow id="w" submit="2min">
    <job id="j"><map tasks="9" input="64MiB" work="30Gf"/><reduce tasks="2"/></job>
  </workflow>
</workload>
""",
    "profile": "0 1\n2.5 0.25\nLOOPAFTER 5\n",
    "trace": "job0\t3\t3\t200000000\t5000000\t7000\njob1\t10\t7\t1000\t0\t64000000\n",
}
RUN = "run -p platform -d deployment -w workload -w trace --json".split()
TRACE = CLEAN["trace"]
SWIM_HEADER = (
    "new_unique_job_id\tsubmit_time_seconds\tinter_job_submit_gap_seconds\t"
    "map_input_bytes\tshuffle_bytes\treduce_output_bytes\n"
)


def reordered(*columns):
    rows = (line.split("\t") for line in (SWIM_HEADER + TRACE).splitlines())
    return "".join(",".join(row[column] for column in columns) + "\n" for row in rows)


class Dialects(CliTest):
    def setUp(self):
        super().setUp()
        for name, text in CLEAN.items():
            self.write(name, text)
        self.expected = self.json(*RUN)
        self.assertEqual(self.expected["maps"], 9 + 3 + 1)

    def assert_same(self, name, content, notice=None):
        with self.subTest(file=name, content=content):
            self.assertNotEqual(content, CLEAN[name])
            self.write(name, content)
            done = self.slotsim(*RUN)
            self.assertEqual(json.loads(done.stdout), self.expected)
            if notice:
                self.assertIn(notice, done.stderr)
            else:
                self.assertEqual(done.stderr, "")
        self.write(name, CLEAN[name])

    def test_encodings_and_line_ends(self):
        for name, text in CLEAN.items():
            for content in (
                "\ufeff" + text,
                text.replace("\n", "\r\n"),
                text.replace("\n", "\r"),
                "\n\n" + text + "\n\n",
                text.rstrip(),
                ("\ufeff" + text).encode("utf-16-le"),
                ("\ufeff" + text).encode("utf-16-be"),
                gzip.compress(text.encode()),
            ):
                self.assert_same(name, content)
        self.assert_same("platform", CLEAN["platform"].replace("UTF-8", "latin1").encode("latin1"))

    def test_other_spellings(self):
        for name, old, new in [
            ("workload", "64MiB", "67108864"),
            ("workload", "64MiB", "65536 KiB"),
            ("workload", "64MiB", "512Mib"),
            ("workload", "64MiB", "64\u00a0MiB"),
            ("workload", "30Gf", "3e10"),
            ("workload", "30Gf", "30gigaflops"),
            ("workload", "2min", "120000ms"),
            ("workload", '"', "'"),
            ("platform", "1Gbps", "125MBps"),
            ("platform", "Full", "full"),
            ("platform", "zone", "AS"),
            ("deployment", "actor", "process"),
            ("profile", "LOOPAFTER 5", "PERIODICITY 7.5"),
            ("profile", " ", ","),
            ("profile", "2.5 0.25", '"2.5","0.25"'),
            ("profile", "0 1", "time\tvalue\n# idle\n0\t1"),
            ("trace", "64000000", "64MB"),
            ("trace", "\t1000\t", "\t1000.0\t"),
            ("trace", "\n", "\tinputPath1\t\t\n"),
            ("trace", "job1", '# a remark\n\n"job1"'),
            *(("trace", "\t", separator) for separator in (",", ";", "|", " ", "   ", ", ")),
        ]:
            self.assert_same(name, CLEAN[name].replace(old, new))

    def test_a_header_sets_the_order_of_the_columns(self):
        self.assert_same("trace", SWIM_HEADER + TRACE)
        self.assert_same("trace", reordered(0, 1, 2, 5, 4, 3))
        self.assert_same("trace", reordered(3, 4, 5, 1, 0))
        self.assert_same("trace", "# " + reordered(0, 2, 1, 4, 3, 5).replace(",", " "))
        numbered = enumerate(reordered(0, 1, 2, 3, 4, 5).splitlines())
        self.assert_same("trace", "".join(f"{i or ''},{line}\n" for i, line in numbered))

    def test_what_is_passed_over_gets_a_notice(self):
        self.assert_same("trace", "Jobs of 2009\n\n" + TRACE, "jobs start on line 3")
        self.assert_same("trace", TRACE + "Total\t13\t10\t200001000\t5000000\t64007000\n", "totals")
        self.assert_same("trace", TRACE.replace("200000000", "2.00E+08"), "rounded")
        config = '<config><prop id="network/model" value="CM02"/></config>'
        host = '<host id="b" speed="2Gf"'
        for old, new, notice in [
            ("<zone", config + "<zone", "network/model"),
            (host, host + ' state_file="profile"', "on/off profiles are left out"),
            ("latency=", 'latency_file="profile" latency=', "latency profiles are left out"),
            (host + "/>", host + '><prop id="map_slots" value="9"/></host>', "mean 'map-slots'"),
            (host + "/>", host + '><prop id="rak" value="r"/></host>', "mean 'rack'"),
            (host + "/>", host + '><prop id="role" value="mastr"/></host>', "mean 'master'"),
        ]:
            self.assert_same("platform", CLEAN["platform"].replace(old, new), notice)


def encodings(text):
    yield "\ufeff\n" + text.replace("\n", "\r\n") + "\r\n"
    yield gzip.compress(("\ufeff" + text).encode("utf-16-le"))


def example(path):
    return (ROOT / path).read_text()


DAX = example("workloads/diamond.dax")
WFFORMAT = example("tests/fuzz/seeds/wfformat-1.5.json")
PATTERSON = example("workloads/network.rcp")
FAIR = example("tests/fuzz/seeds/fair.xml")
CAPACITY = example("tests/fuzz/seeds/capacity-yarn.xml")
SLS = example("workloads/hadoop/sls.json")
NODES = example("platforms/hadoop/nodes.json")
COFLOWS = example("workloads/hadoop/coflows.txt")
MRSG = example("workloads/mrsg.conf")
FILE = "données d'été 1"


class OtherFormats(CliTest):
    def facts(self, content):
        return self.json("inspect", self.write(FILE, content))

    def assert_refused(self, cases):
        for content, *phrases in cases:
            with self.subTest(content=content):
                self.refused(["inspect", self.write(FILE, content)], FILE, *phrases)

    def test_encodings_and_line_ends(self):
        for name, text in [
            ("dax", DAX),
            ("wfformat", WFFORMAT),
            ("patterson", PATTERSON),
            ("sls", SLS),
            ("sls-synthetic", example("workloads/hadoop/classes.json")),
            ("sls-nodes", NODES),
            ("rumen", example("workloads/hadoop/rumen.json")),
            ("rumen-topology", example("platforms/hadoop/topology.json")),
            ("jhist", example("workloads/hadoop/history/job_1705300000000_0007.jhist")),
            ("coflow", COFLOWS),
            ("mrsg", MRSG),
            ("experiment", example("tests/fuzz/seeds/sweep.ini")),
        ]:
            with self.subTest(name):
                expected = self.facts(text)
                self.assertEqual(expected["format"], name)
                for content in encodings(text):
                    self.assertEqual(self.facts(content), expected)

    def test_letter_case_loses_nothing(self):
        for text, *words in [
            (DAX, "link=", "size=", "runtime=", "uses", "parent"),
            (WFFORMAT, "parents", "children", "inputFiles", "sizeInBytes"),
            (SLS, "count", "container.type"),
            (NODES, "vcores"),
            (example("workloads/hadoop/rumen.json"), "reduceTasks", "attempts", "inputBytes"),
        ]:
            with self.subTest(words):
                changed = text
                for word in words:
                    self.assertIn(word, text)
                    changed = changed.replace(word, word.title())
                self.assertEqual(self.facts(changed), self.facts(text))

    def test_a_refusal_names_the_cause(self):
        self.assert_refused(
            [
                ("Project 7\n" + PATTERSON, ":1:", "put # before a title"),
                (PATTERSON.replace(" ", ","), ":1:", "'4,1'", "only spaces or tabs"),
                (COFLOWS.replace(" ", ","), ":1:", "only spaces or tabs"),
                (COFLOWS.replace(" ", ";"), ":1:", "only spaces or tabs"),
                ("Coflows\n" + COFLOWS, ":1:", "# before any title"),
                (MRSG.replace(" ", ","), ":1:", "unknown key 'input_chunks,12'"),
                (SLS.replace('"count": 3', '"count": 3, "count": 4'), ":6:", "given twice"),
                (WFFORMAT.replace('"id": "b",', '"id": "b", "parents": [],'), ":4:", "given twice"),
                (NODES.upper(), "JSON of an unknown format", "letter case"),
                ("1 2 3\n", "read as a SWIM trace", "only 3"),
                (TRACE.replace("7000", "7\u00a0000"), ":1:", "no grouping"),
                (TRACE.encode("utf-16-le"), "expected UTF-8"),
            ]
        )


class QueueDialects(CliTest):
    def command(self, scheduler, content):
        """Two queues compete for twenty slots."""
        maps = '<job id="j"><map tasks="30" work="10Gf"/></job>'
        queues = ("office.reports", "night") if scheduler == "fair" else ("a", "b.c")
        flows = "".join(f'<workflow id="{q}" queue="{q}">{maps}</workflow>' for q in queues)
        self.write("w", f"<workload>{flows}</workload>")
        inputs = ["-p", ROOT / "platforms/one-rack.xml", "-w", "w", "--set", "map-slots=1"]
        return ["run", *inputs, "-s", f"{scheduler}:config={self.write(FILE, content)}"]

    def test_other_spellings(self):
        spellings = [
            FAIR.replace('"reports"', '" reports "'),
            FAIR.replace("vcores=2, memory-mb=2048", "memory-mb = 2048Mi,vcores=2"),
            FAIR.replace("vcores=2, memory-mb=2048", "2 vcores,2048MB"),
        ]
        capitals = [CAPACITY.replace("value>", "Value>")]
        for scheduler, text, others in ("fair", FAIR, spellings), ("capacity", CAPACITY, capitals):
            expected = self.json(*self.command(scheduler, text))
            for content in *encodings(text), *others:
                with self.subTest(content=content):
                    self.assertEqual(self.json(*self.command(scheduler, content)), expected)

    def test_resources_are_never_read_in_part(self):
        for new, phrase in [
            ("4,096 mb", "no grouping"),
            ("4 096 mb", "no grouping"),
            ("4e3 mb", "plain digits"),
            ("12,5% memory", "decimal point"),
            ("memory-mb=4Gi", "no memory in mb"),
        ]:
            with self.subTest(new):
                self.refused(self.command("fair", FAIR.replace("4096 mb", new)), ":6:", phrase)
        self.refused(self.command("fair", FAIR.replace("weight", "Weight")), ":8:", "lower case")


class ResavedResults(CliTest):
    def setUp(self):
        super().setUp()
        self.slotsim("sweep", ROOT / "tests/fuzz/seeds/sweep.ini", "-o", FILE, "--jobs", 1)
        self.table = (self.folder / FILE / "results.csv").read_text()

    def report(self, table):
        self.write(f"{FILE}/results.csv", table)
        return ["report", FILE]

    def test_a_table_gives_the_same_report_or_the_cause(self):
        page = self.folder / FILE / "report.html"
        expected = page.read_bytes()
        page.unlink()
        self.slotsim(*self.report("\ufeff" + self.table.replace("\n", "\r\n\r\n")))
        self.assertTrue(page.read_bytes() == expected)
        rows = self.table.splitlines(keepends=True)
        for table, phrase in [
            (self.table.replace(",", ";"), "another separator"),
            ("Results\n" + self.table, "a title"),
            ("".join(rows[:-1]), "7 rows, but the sweep had 8 runs"),
            (self.table + rows[1], "9 rows"),
            (self.table + '"' + "x" * (2 << 20), "results.csv:10: the row is over 1 MiB"),
        ]:
            with self.subTest(phrase):
                self.refused(self.report(table), phrase)


class ProfileScales(CliTest):
    def test_a_profile_on_the_wrong_scale_gets_a_notice(self):
        text = (ROOT / "platforms/busy-lab.xml").read_text()
        self.write("p.xml", text.replace("profiles/shared-", ""))
        self.write("host.txt", "0 80\n")
        self.write("link.txt", "0 0.5\n")
        said = self.slotsim("inspect", "p.xml").stderr
        self.assertIn("80 times the host's speed", said)
        self.assertIn("bytes per second", said)
