"""MRSG's configurations, platforms and deployments."""

import json

from harness import ROOT, CliTest

CONF = ROOT / "workloads/mrsg.conf"
PLATFORM = ROOT / "platforms/version-3.xml"
CLUSTER = ["-p", PLATFORM, "-d", ROOT / "deployments/version-3.xml"]
LATER = """mrsg_input_chunks 10
mrsg_chunk_size 16
mrsg_reduces 4
mrsg_intermed_perc 50
mrsg_map_task_cost 3e9
mrsg_reduce_task_cost 1e8
"""
MIB = 2**20


class Configurations(CliTest):
    def costs(self, path, *options):
        read = self.json("inspect", path, *options)
        return [read[key] for key in ("input_bytes", "shuffle_bytes", "output_bytes", "work_flop")]

    def test_the_costs_of_the_example_program_fill_in(self):
        self.assertEqual(self.costs(CONF), [384 * MIB, 12 * 4 * 4 * MIB, 0, 12e11 + 4 * 5e11])
        self.assertIn("assumed: mrsg-map-work=100 Gf", self.slotsim("inspect", CONF).stderr)

    def test_the_later_keys(self):
        name = self.write("a.conf", LATER)
        self.assertEqual(self.costs(name), [160 * MIB, 80 * MIB, 0, 10 * 3e9 + 4 * 10 * 1e8])
        self.assertEqual(self.slotsim("inspect", name).stderr, "")
        self.assertEqual(self.costs(self.write("b.conf", LATER + "mrsg_map_output 1000"))[1], 40000)

    def test_settings_replace_the_costs(self):
        options = ["--set=mrsg-map-work=2", "--set=mrsg-reduce-work=5", "--set=mrsg-map-output=7"]
        self.assertEqual(self.costs(self.write("a.conf", LATER), *options)[1:], [280, 0, 40])

    def test_what_the_file_says_of_the_cluster_holds_unless_it_is_set(self):
        def in_effect(*options):
            self.slotsim("run", *CLUSTER, "-w", CONF, "-o", "out", "--force", "--check", *options)
            settings = json.loads((self.folder / "out/manifest.json").read_text())["settings"]
            keys = "map-slots", "reduce-slots", "replication", "block-size"
            return [settings[key] for key in keys]

        self.assertEqual(in_effect(), [3, 1, 2, 32 * MIB])
        self.assertEqual(in_effect("--set", "map-slots=1"), [1, 1, 2, 32 * MIB])

    def test_a_run(self):
        # Four single cores each hold all the input and run two maps; the slower have 2 Gf.
        self.write("a.conf", "input_chunks 8 dfs_replicas 4 reduces 0")
        ran = self.json("run", *CLUSTER, "-w", "a.conf", "--set", "heartbeat=0")
        self.assertEqual((ran["makespan_s"], ran["network_bytes"]), (2 * 100 / 2, 0))

    def test_bad_input(self):
        for content, *phrases in [
            ("chunk_size 64\ninput_chunk 3", "bad:2:", "did you mean 'input_chunks'"),
            ("chunk_size 64\nreduces 3", "input_chunks is missing"),
            ("input_chunks 4\nmap_slots\n", "bad:2:", "no value for map_slots"),
            ("input_chunks 0", "bad:1:", "least allowed is 1"),
        ]:
            with self.subTest(content):
                self.refused(["inspect", self.write("bad", content)], *phrases)


class Version3(CliTest):
    def zone(self, inside):
        zone = f'<AS id="z" routing="Full">\n{inside}</AS>'
        return self.write("p.xml", f'<platform version="3">{zone}</platform>')

    def test_it_runs_as_its_translation_does(self):
        lines = [line for line in PLATFORM.read_text().splitlines() if 'dst="old"' not in line]
        modern = "\n".join(lines).replace('version="3"', 'version="4.1"')
        for old, new in ("AS", "zone"), ("zoneroute", "zoneRoute"), ("power", "speed"):
            modern = modern.replace(old, new)
        self.write("p.xml", modern.replace("1.25E8", "1Gbps"))
        runs = [self.json("run", "-p", path, "-w", CONF) for path in (PLATFORM, "p.xml")]
        self.assertEqual(*runs)

    def test_a_power_trace(self):
        name = self.zone(
            '<host id="h" power="1E9" availability="1.0" state="ON"/>'
            '<link id="l" bandwidth="1E8" state="ON"/>'
            '<trace id="t" periodicity="-1">0 0.5</trace>'
            '<trace_connect trace="t" element="h" kind="POWER"/>'
            '<route src="h" dst="h"><link_ctn id="l"/></route>'
        )
        self.write("a.conf", "input_chunks 1 reduces 0")
        self.assertEqual(self.json("run", "-p", name, "-w", "a.conf")["makespan_s"], 200)

    def test_bad_input(self):
        for attributes, phrase in [
            ("", "lacks the attribute 'speed'"),
            ('power="1" speed="1"', "keep one"),
            ('power="1" state="OFF"', "failure-free"),
            ('power="1" availability="0.5"', "multiply"),
        ]:
            with self.subTest(phrase):
                name = self.zone(f'<host id="h" {attributes}/>')
                self.refused(["inspect", name], "p.xml:2:", phrase)
