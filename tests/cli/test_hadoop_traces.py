"""Rumen, job history, SLS and coflow files, against arithmetic on the examples."""

import gzip
import json
import statistics
import xml.etree.ElementTree as ElementTree

from avro_history import to_binary
from harness import ROOT, CliTest

EXAMPLES = ROOT / "workloads/hadoop"
RUMEN = (EXAMPLES / "rumen.json").read_text()
JHIST = (EXAMPLES / "history/job_1705300000000_0007.jhist").read_text()
SLS = (EXAMPLES / "sls.json").read_text()
CLASSES = (EXAMPLES / "classes.json").read_text()
COFLOWS = (EXAMPLES / "coflows.txt").read_text()
TOPOLOGY = ROOT / "platforms/hadoop/topology.json"
NODES = ROOT / "platforms/hadoop/nodes.json"

# Tasks start at once, and data moves in no time to speak of.
INSTANT = ["heartbeat=0", "topology-latency=0", "topology-bandwidth=1e17", "topology-uplink=1e17"]


def sets(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


def objects(text):
    found, text = [], text.strip()
    while text:
        value, end = json.JSONDecoder().raw_decode(text)
        found.append(value)
        text = text[end:].lstrip()
    return found


class TraceTest(CliTest):
    def converted(self, content, *settings):
        self.write("trace", content)
        self.slotsim("convert", "trace", "-o", "w.xml", "--force", *sets(*settings))
        return ElementTree.parse(self.folder / "w.xml").getroot()

    def tasks(self, workflow, phase, key):
        return [task.get(key) for task in workflow.findall(f"job/{phase}/task")]

    def job_ends(self, workload, *settings):
        options = ["-p", TOPOLOGY, "-w", workload, "-o", "out", "--force", "--check"]
        self.slotsim("run", *options, *sets(*INSTANT, *settings))
        return {row["job"]: round(float(row["end_s"]), 6) for row in self.rows("out/jobs.csv")}

    def all_refused(self, cases):
        for content, where, *phrases in cases:
            with self.subTest(phrases[0]):
                self.refused(["inspect", self.write("bad", content)], f"bad{where}: ", *phrases)


class Rumen(TraceTest):
    def test_costs(self):
        index, export = self.converted(RUMEN)
        labels = [index.get(key) for key in ("user", "queue", "priority")]
        self.assertEqual(labels, ["crawler", "batch", "1"])
        self.assertEqual(export.get("submit"), "30.5s")
        self.assertEqual(self.tasks(index, "map", "work"), ["10Gf", "12Gf"])
        self.assertEqual(self.tasks(index, "map", "input"), ["100MB", "60MB"])
        # From the shuffle's end at 24 s to 32 s; and from the maps' end at 21 s to 26 s.
        self.assertEqual(self.tasks(index, "reduce", "work"), ["8Gf", "5Gf"])
        self.assertEqual(self.tasks(index, "reduce", "share"), ["30000000", "10000000"])
        self.assertEqual(self.tasks(export, "map", "output"), ["9MB"])
        hosts = [replica.get("host") for replica in index.iter("replica")]
        self.assertEqual(hosts, ["ash.lan", "cedar.lan", "birch.lan"])

    def test_replay(self):
        path = EXAMPLES / "rumen.json"
        self.assertEqual(list(self.job_ends(path).values()), [12 + 8, 30.5 + 4.25])
        faster = self.job_ends(path, "topology-speed=4Gf", "reference-speed=2Gf")
        self.assertEqual(list(faster.values()), [10, 30.5 + 2.125])

    def test_a_converted_trace_runs_alike(self):
        self.converted(RUMEN)
        runs = [self.json("run", "-p", TOPOLOGY, "-w", name) for name in ("trace", "w.xml")]
        self.assertEqual(*runs)

    def test_layouts(self):
        jobs = objects(RUMEN)
        expected = self.json("inspect", EXAMPLES / "rumen.json")
        layouts = [json.dumps(jobs), "\n".join(json.dumps(job, sort_keys=True) for job in jobs)]
        for content in [*layouts, RUMEN.replace("\n", "\r\n").encode("utf-16")]:
            self.assertEqual(self.json("inspect", self.write("trace", content)), expected)

    def test_hosts_that_the_platform_lacks(self):
        done = self.slotsim("run", "-p", NODES, "-w", EXAMPLES / "rumen.json", "--check")
        self.assertIn("lack 1 of the hosts that hold input, such as 'elm.lan'", done.stderr)
        self.assertIn("add --set slowstart=0.5", done.stderr)
        options = sets("trace-placement=random", "slowstart=1")
        done = self.slotsim("run", "-p", NODES, "-w", EXAMPLES / "rumen.json", *options)
        self.assertEqual(done.stderr, "")

    def test_a_job_that_failed(self):
        index, export = objects(RUMEN)
        index["outcome"] = "FAILED"
        index["reduceTasks"][0]["attempts"][0]["result"] = "KILLED"
        index["reduceTasks"][1]["attempts"] = []
        name = self.write("trace", json.dumps([index, export]))
        done = self.slotsim("inspect", name, "--json")
        self.assertIn("as far as they ran", done.stderr)
        self.assertIn("without a timed attempt are left out: 1", done.stderr)
        read = json.loads(done.stdout)
        self.assertEqual((read["reduces"], read["replayed"]["reduces"]), (2, 1))
        self.assertEqual(read["replayed"]["shuffle_bytes"], 80e6 / 2)
        replayed = self.json("inspect", name, *sets("trace-jobs=succeeded"))["replayed"]
        self.assertEqual((replayed["jobs"], replayed["last_submit_s"]), (1, 0))

    def test_more_tasks_than_declared(self):
        name = self.write("trace", RUMEN.replace('"totalReduces": 2', '"totalReduces": 1'))
        done = self.slotsim("inspect", name, "--json")
        self.assertIn("list more tasks than they declare", done.stderr)
        read = json.loads(done.stdout)
        self.assertEqual((read["declared_reduces"], read["replayed"]["reduces"]), (1, 2))

    def test_repeated_ids(self):
        ids = [workflow.get("id")[-6:] for workflow in self.converted(RUMEN * 7)][::2]
        self.assertEqual(ids, ["0_0001"] + [f"0001-{copy}" for copy in range(2, 8)])

    def test_times_in_seconds(self):
        name = self.write("trace", RUMEN.replace("000,", ",").replace("500,", ","))
        self.assertIn("look like seconds", self.slotsim("inspect", name).stderr)

    def test_bad_input(self):
        self.all_refused(
            [
                (RUMEN[: RUMEN.index("reduceTasks")], ":23", "truncated"),
                (RUMEN.replace('"batch",', '"batch"'), ":2", "malformed"),
                (RUMEN.replace("100000000,", '"many",', 1), ":7", "inputBytes", "not a number"),
                (RUMEN.replace('"reduceTasks": []', '"reduceTasks": 3'), ":53", "not a list"),
                (RUMEN.replace('"reduceTasks": []', '"reduceTasks": [3]'), ":53", "an object"),
                (RUMEN.replace('"submitTime": 1705309230500,', ""), ":42", 'no "submitTime"'),
                (RUMEN.replace("SUCCESS", "KILLED"), "", "no usable job"),
                (RUMEN + '{"a":' + "[" * 99, ":54", "nest more than"),
            ]
        )


class JobHistories(TraceTest):
    def test_replay(self):
        # The longer map takes 9 s, and the reduce 7 s from the end of its shuffle.
        self.assertEqual(self.job_ends(EXAMPLES / "history"), {"job_1705300000000_0007": 16})

    def test_encodings(self):
        expected = ElementTree.tostring(self.converted(JHIST))
        plain = JHIST.replace('{"string":"RACK_LOCAL"}', '"RACK_LOCAL"').replace("\n", "\n\n")
        for content in plain, to_binary(JHIST), gzip.compress(to_binary(JHIST)):
            self.assertEqual(ElementTree.tostring(self.converted(content)), expected)

    def test_a_folder(self):
        (self.folder / "done/2024/01").mkdir(parents=True)
        later = JHIST.replace("_0007", "_0008").replace("17053092", "17053093")
        self.write("done/2024/01/a.jhist.gz", gzip.compress(later.encode()))
        self.write("done/b.jhist", to_binary(JHIST))
        self.write("done/c.jhist", JHIST[: JHIST.rindex('{"type"')])
        self.write("done/._b.jhist", b"\0\5")
        self.write("done/b.summary", "jobId=job_1705300000000_0007")
        self.assertIn("c.jhist: the history is truncated", self.slotsim("inspect", "done").stderr)
        self.assertEqual(sorted(self.job_ends("done").values()), [16, 116])

        def folder_hash():
            self.job_ends("done")
            manifest = json.loads((self.folder / "out/manifest.json").read_text())
            return manifest["inputs"][1]["sha256"]

        before = folder_hash()
        self.write("done/b.jhist", JHIST.replace("reports", "audit"))
        self.assertNotEqual(folder_hash(), before)

    def test_the_configuration_beside_it(self):
        done = self.slotsim("run", "-p", TOPOLOGY, "-w", EXAMPLES / "history")
        self.assertIn("add --set slowstart=1 --set replication=2", done.stderr)
        self.write("job_1705300000000_0007_conf.xml", "<configuration>\n<property>")
        self.refused(["inspect", self.write("a.jhist", JHIST)], "_conf.xml:2", "truncated")

    def test_bad_input(self):
        binary = to_binary(JHIST)
        events = binary.index(b"}\n") + 2
        self.all_refused(
            [
                (JHIST[:-20], ":21", "truncated"),
                (JHIST[: JHIST.rindex('{"type"')], "", "no event ends the job"),
                (JHIST + JHIST.split("\n")[3].replace("_0007", "_0008"), ":22", "a second job"),
                (JHIST.replace('"attemptId":', '"attempt":'), ":10", 'no "attemptId"'),
                (binary[:-1], "", "truncated or damaged"),
                (binary[: binary.rindex(b"_0007")], "", "the history is truncated"),
                (binary[:events] + b"\x7e" + binary[events + 1:], "", "or damaged"),
                (binary[:200], ":2", "schema is truncated"),
            ]
        )


class Sls(TraceTest):
    def test_jobs(self):
        ends = self.job_ends(EXAMPLES / "sls.json")
        self.assertEqual(ends, {"index": 10 + 6.5, "export-1": 31.5, "export-2": 31.5})
        index = self.converted('{"num.nodes": 3, "num.racks": 1} // the cluster\n' + SLS)[0]
        self.assertEqual(self.tasks(index, "map", "work"), ["10Gf", "4Gf", "4Gf", "4Gf"])
        self.assertEqual([replica.get("host") for replica in index.iter("replica")], ["ash.lan"])
        self.assertEqual(index.get("queue"), "batch")

    def test_classes_give_their_distributions(self):
        workflows = self.converted(CLASSES.replace('"num_jobs": 20', '"num_jobs": 2000'))
        queries = [each for each in workflows if each.get("user") == "reports"]

        def seconds(phase):
            works = [work for query in queries for work in self.tasks(query, phase, "work")]
            return [float(work.replace("Gf", "").replace("Mf", "e-3")) for work in works]

        # Each bound is four standard errors or more.
        self.assertAlmostEqual(len(queries) / 2000, 0.8, delta=0.04)
        self.assertAlmostEqual(len(seconds("map")) / len(queries), 3.5, delta=0.27)
        self.assertAlmostEqual(statistics.mean(seconds("map")), 5, delta=0.06)
        self.assertAlmostEqual(statistics.stdev(seconds("map")), 1, delta=0.05)
        self.assertAlmostEqual(statistics.stdev(seconds("reduce")), 0.5, delta=0.04)
        submits = [float(each.get("submit", "0s")[:-1]) for each in workflows]
        self.assertAlmostEqual(sum(time < 60 for time in submits) / 2000, 0.75, delta=0.04)
        self.assertLess(max(submits), 120)
        deadlines = {(each.get("user"), each.get("deadline")) for each in workflows}
        self.assertEqual(deadlines, {("reports", "60s"), ("crawler", None)})

    def test_the_older_layout_of_classes(self):
        older = json.loads(CLASSES)
        older["workloads"][0]["job_classes"] = [
            {"class_weight": 1, "mtasks_avg": 3, "mtime_avg": 10, "rtasks_avg": 1, "rtime_avg": 2}
        ]
        read = self.json("inspect", self.write("older", json.dumps(older)))
        self.assertEqual([read[key] for key in ("maps", "reduces", "work_flop")], [60, 20, 640e9])

    def test_bad_input(self):
        self.all_refused(
            [
                (SLS.replace("15000", "1000"), ":4", "no duration"),
                (SLS.replace('"reduce"', '"reduse"'), ":7", "did you mean 'reduce'"),
                (SLS.replace('"map"', '"reduce"'), ":1", "has no map"),
                (SLS.replace('"job.start.ms": 32000,', ""), ":8", 'no "job.start.ms"'),
                (SLS.replace("1500}", '1500, "count": 6e6}'), ":8", "more than 10000000 tasks"),
                (CLASSES.replace('"workload_weight": 1', '"workload_weight": 0'), ":1", "above 0"),
                (CLASSES.replace("[3, 1]", "[3]"), ":9", '"weights"'),
                (CLASSES.replace('"time": {"val": 20000}', '"t": 1'), ":12", 'lacks "time"'),
            ]
        )


class Coflows(TraceTest):
    def test_the_shuffle(self):
        first, second = self.converted(COFLOWS)
        self.assertEqual(first.find("job/map").attrib, {"tasks": "2", "output": "20MiB"})
        self.assertEqual(self.tasks(first, "reduce", "share"), ["30", "10"])
        self.assertEqual(second.get("submit"), "1.5s")
        read = self.json("inspect", "trace")
        keys = "flows", "shuffle_bytes", "output_bytes", "work_flop"
        self.assertEqual([read[key] for key in keys], [5, 48 * 2**20, 0, 0])

    def test_bad_input(self):
        self.all_refused(
            [
                (COFLOWS.replace("4 2", "4 3"), ":3", "holds 2 coflows", "truncated"),
                (COFLOWS[:-5], ":3", "no value for megabytes"),
                (COFLOWS.replace("3:10", "4:10"), ":2", 'port="4"', "most allowed is 3"),
                (COFLOWS.replace("8.0", "8,5"), ":3", "decimal point"),
                (COFLOWS.replace("8.0", "8.0 1:2.0"), ":3", "correct the counts"),
                (COFLOWS[4:], ":1", "starts with two numbers"),
            ]
        )


class Topologies(TraceTest):
    def read_time(self, holder, *settings):
        """Of 100 MB, by ash.lan, which has the only map slot."""
        workers = "".join(
            f'<actor host="{host}.lan" function="worker">'
            f'<prop id="map-slots" value="{int(host == "ash")}"/></actor>'
            for host in ("ash", holder)
        )
        self.write("d.xml", f"<platform>{workers}</platform>")
        self.write(
            "w.xml",
            '<workload><workflow id="w"><job id="j"><map tasks="1" input="100MB" output="0">'
            f'<task><replica host="{holder}.lan"/></task></map></job></workflow></workload>',
        )
        options = sets("heartbeat=0", "topology-latency=1ms", *settings)
        ran = self.json("run", "-p", TOPOLOGY, "-d", "d.xml", "-w", "w.xml", *options)
        return ran["makespan_s"]

    def test_links(self):
        self.assertAlmostEqual(self.read_time("birch", "topology-uplink=10MBps"), 0.8 + 0.002)
        self.assertAlmostEqual(self.read_time("cedar", "topology-uplink=10MBps"), 10 + 0.004)
        self.assertAlmostEqual(self.read_time("cedar", "topology-bandwidth=50MBps"), 2 + 0.004)

    def test_hosts(self):
        keys = "hosts", "racks", "sites", "map_slots", "containers"
        for path, expected in (TOPOLOGY, [4, 2, 1, 8, 0]), (NODES, [3, 2, 1, 0, 12]):
            read = self.json("inspect", path, *sets("topology-cores=2"))
            self.assertEqual([read[key] for key in keys], expected)

    def test_names_stay_text(self):
        name = "<a b='c'>&"
        self.write("nodes", json.dumps({"rack": name, "nodes": [{"node": name}]}))
        self.slotsim("run", "-p", "nodes", "-w", EXAMPLES / "coflows.txt", "-o", "out")
        self.assertEqual({row["host"] for row in self.rows("out/tasks.csv")}, {name})

    def test_bad_input(self):
        self.all_refused(
            [
                (TOPOLOGY.read_text().replace("elm", "ash"), ":7", "duplicate host", "line 3"),
                (NODES.read_text().replace('"rack": "west",', ""), ":2", 'expected "rack"'),
                ('{"name": "<root>", "children": []}', "", "no host"),
            ]
        )
        self.refused(["run", "-p", NODES, "-w", TOPOLOGY], "this is a platform", "-p")
