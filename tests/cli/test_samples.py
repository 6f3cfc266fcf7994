"""Public platforms and traces, against facts that were computed independently."""

import json

from avro_history import to_binary
from harness import ROOT, SAMPLES, CliTest, needs_samples, sample_facts

SMALL = """<workload><workflow id="w"><job id="j">
    <map tasks="12" input="1MB" work="10Mf"/><reduce tasks="3"/></job></workflow></workload>"""

# SimGrid loads these, but some of their hosts cannot reach each other.
UNCONNECTED = {"dogbone.xml", "small_platform_routing_none.xml", "wrench_cloud_batch_platform.xml"}


@needs_samples
class Samples(CliTest):
    def platform_files(self, kind):
        found = {
            path: facts
            for path, facts in sample_facts("platforms").items()
            if facts.get("type", "platform") == kind
        }
        self.assertTrue(found)
        return found.items()

    def test_platforms_run_or_name_the_cause(self):
        self.write("w.xml", SMALL)
        for path, facts in self.platform_files("platform"):
            with self.subTest(path.name):
                arguments = ["run", "-p", path, "-w", "w.xml", "--check"]
                if path.name in UNCONNECTED:
                    self.refused(arguments, path.name, "no route from")
                else:
                    self.assertEqual(self.json(*arguments)["maps"], 12)

    def test_hosts_and_cores(self):
        for path, facts in self.platform_files("platform"):
            with self.subTest(path.name):
                read = self.json("inspect", path)
                for key in "hosts", "cores", "disks":
                    self.assertEqual(read[key], int(facts.get(key, 0)), key)

    def test_mrsg_deployments(self):
        for platform, deployment, workers in [
            ("does-not-load/mrsg_g5k_v3.xml", "does-not-load/mrsg_hello.deploy_v3.xml", 6),
            ("mrsg_example32.xml", "deployment/d-mrsg_example32.xml", 32),
        ]:
            with self.subTest(platform):
                folder = SAMPLES / "platforms"
                files = ["-p", folder / platform, "-d", folder / deployment]
                done = self.slotsim("run", *files, "-w", ROOT / "workloads/mrsg.conf", "--check")
                self.assertIn(f" {workers} workers", done.stdout)

    def test_swim_totals(self):
        self.assertTrue(sample_facts("swim"))
        for path, facts in sample_facts("swim").items():
            with self.subTest(path.name):
                done = self.slotsim("inspect", path, "--json")
                self.assertEqual(done.stderr, "")
                read = json.loads(done.stdout)
                for key in "jobs", "last_submit_s", "input_bytes", "shuffle_bytes", "output_bytes":
                    self.assertEqual(read[key], int(facts[key]), key)


# Our names for the facts that `inspect` gives; the others have the same name in both.
RENAMED = {
    "map_hdfs_read_bytes": "input_bytes",
    "hdfs_written_bytes": "output_bytes",
    "attempts_not_successful": "unsuccessful_attempts",
    "data_local_maps": "node_local_maps",
    "duration_s": "makespan_s",
    "nodes": "hosts",
    "num_jobs": "jobs",
    "coflows": "jobs",
    "mappers": "maps",
    "reducers": "reduces",
}
UNUSABLE = {"no end event": "truncated", "FAILED": "no usable job"}


def expected_of(facts, kind):
    expected = {RENAMED.get(key, key): value for key, value in facts.items()}
    if kind == "rumen" and "outcomes" in facts:
        counts = dict(entry.split(":") for entry in facts["outcomes"].split())
        for ours, theirs in ("succeeded", "SUCCESS"), ("failed", "FAILED"), ("killed", "KILLED"):
            expected[ours + "_jobs"] = counts.get(theirs, 0)
    elif kind == "jhist":  # its facts count the tasks that the job declares
        expected["declared_maps"] = facts["maps"]
        expected["declared_reduces"] = expected.pop("reduces")
        expected["succeeded_jobs"] = facts["outcome"] == "FINISHED"
    elif kind == "coflow":
        expected["shuffle_bytes"] = int(facts["shuffle_mb"]) * 2**20
        expected["last_submit_s"] = int(facts["last_arrival_ms"]) / 1000
    elif "container_ms" in facts:
        expected["work_flop"] = int(facts["container_ms"]) * 1e6
        expected["makespan_s"] = int(facts["last_end_ms"]) / 1000
    return expected


@needs_samples
class HadoopSamples(CliTest):
    def gives_its_facts_and_runs(self, path, expected):
        read = self.json("inspect", path)
        shared = expected.keys() & read.keys()
        self.assertEqual({k: read[k] for k in shared}, {k: float(expected[k]) for k in shared})
        if "racks" in read:
            self.assertLessEqual({"hosts", "racks"}, shared)
            ran = self.json("run", "-p", path, "-w", self.write("w.xml", SMALL), "--check")
            self.assertEqual(ran["maps"], 12)
            return
        self.assertTrue(shared & {"jobs", "maps"})
        ran = self.json("run", "-p", ROOT / "platforms/hadoop/nodes.json", "-w", path, "--check")
        for key in "jobs", "maps", "reduces":
            self.assertEqual(ran[key], read.get("replayed", read)[key], key)

    def test_every_file(self):
        for kind in "rumen", "jhist", "sls", "coflow":
            files = {path for path in (SAMPLES / kind).rglob("*") if path.is_file()}
            self.assertEqual(files, set(sample_facts(kind)))
            for path, facts in sample_facts(kind).items():
                with self.subTest(path.name):
                    if kind == "jhist" and "mean_map_s" not in facts:
                        self.refused(["inspect", path], path.name, UNUSABLE[facts["outcome"]])
                    else:
                        self.gives_its_facts_and_runs(path, expected_of(facts, kind))

    def test_a_trace_finds_its_hosts_in_its_topology(self):
        folder = SAMPLES / "rumen"
        platform = folder / "job-tracker-logs-topology-output"
        trace = folder / "job-tracker-logs-trace-output.gz"
        done = self.slotsim("run", "-p", platform, "-w", trace)
        self.assertNotIn("lack", done.stderr)

    def test_the_binary_encoding_of_a_real_history(self):
        path = SAMPLES / "jhist/tpcds/q12_job3.jhist"
        name = self.write("binary.jhist", to_binary(path.read_text()))
        self.assertEqual(self.json("inspect", name), self.json("inspect", path))
