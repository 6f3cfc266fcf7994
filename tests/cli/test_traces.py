"""The traces, and the tables of hosts, sites and link use."""

import collections
import json
import resource
import subprocess
from xml.sax.saxutils import quoteattr

from harness import ROOT, CliTest

RUN = ["run", "-p", ROOT / "platforms/one-rack.xml", "-w", ROOT / "workloads/analytics.xml"]
BOTH = ["--trace", "paje,perfetto", "-o", "out", "--force"]
ATTEMPT = "workflow job phase task attempt outcome".split()

# Only a has slots. The map of ONE_READ reads 120 MB from b, and then computes for 1 s.
TWO_SITES = """<platform version="4.1"><zone id="z" routing="Full">
    <host id="a" speed="1Gf" core="2"><prop id="site" value="east"/><prop id="rack" value="e1"/>
        <prop id="map-slots" value="3"/><prop id="reduce-slots" value="1"/></host>
    <host id="b" speed="1Gf"><prop id="site" value="west"/><prop id="rack" value="w1"/>
        <prop id="slots" value="0"/></host>
    <link id="l" bandwidth="100MBps" {}/><route src="a" dst="b"><link_ctn id="l"/></route>
    </zone></platform>"""
ONE_READ = """<workload>{}<workflow id="w"><job id="j">
    <map tasks="1" input="120MB" work="1Gf" output="0"><task><replica host="b"/></task>
    </map></job></workflow></workload>"""
TRAFFIC = '<traffic from="a" to="b" rate="20MBps"/>'


def nanoseconds(seconds):
    return round(float(seconds) * 1e9)


class TraceTest(CliTest):
    """States are (host, state, attempt, start, end, slot); a reservation has no slot."""

    def read_once(self, *options, traffic="", link=""):
        self.write("p.xml", TWO_SITES.format(link))
        self.write("w.xml", ONE_READ.format(traffic))
        self.slotsim(*"run -p p.xml -w w.xml --set heartbeat=0".split(), *BOTH, *options)

    def dump(self, kind):
        command = ["pj_dump", "--user-defined", "--float-precision=9", "out/trace.paje"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stderr + done.stdout[-300:])
        rows = (line.split(", ") for line in done.stdout.splitlines())
        return [row[1:] for row in rows if row[0] == kind]

    def events(self, phase):
        trace = json.loads((self.folder / "out/trace.json").read_text(encoding="utf-8"))
        return [event for event in trace["traceEvents"] if event["ph"] == phase]

    def paje_states(self):
        for lane, _, start, end, _, depth, state, *attempt in self.dump("State"):
            self.assertEqual(float(depth), 0)
            host, kind, number = lane.split()
            slot = number if kind == "slot" else ""
            yield host, state, attempt[:6], nanoseconds(start), nanoseconds(end), slot

    def perfetto_states(self):
        names = {(e["pid"], e.get("tid")): e["args"]["name"] for e in self.events("M")}
        for event in self.events("X"):
            host = names[event["pid"], None].split(" / ")[2]
            kind, number = names[event["pid"], event["tid"]].split()
            attempt = [str(event["args"][key]) for key in ATTEMPT]
            start, length = round(event["ts"] * 1e3), round(event["dur"] * 1e3)
            slot = number if kind == "slot" else ""
            yield host, event["name"], attempt, start, start + length, slot

    def table_states(self):
        for row in self.rows("out/tasks.csv"):
            states = "read" if row["phase"] == "map" else "shuffle", "compute", "write"
            times = [nanoseconds(row[k + "_s"]) for k in "start input_end compute_end end".split()]
            for state, start, end in zip(states, times, times[1:]):
                yield row["host"], state, [row[key] for key in ATTEMPT], start, end, row["slot"]
        for row in self.rows("out/reservations.csv"):
            times = nanoseconds(row["start_s"]), nanoseconds(row["end_s"])
            yield row["to"], "reservation", [row[key] for key in ATTEMPT], *times, ""

    def assert_traces_hold(self, states):
        expected = sorted(state for state in states if state[4] > state[3])
        self.assertTrue(expected)
        for found in sorted(self.paje_states()), sorted(self.perfetto_states()):
            self.assertEqual(len(found), len(expected))
            for one, other in zip(found, expected):
                self.assertEqual(one[:3] + one[5:], other[:3] + other[5:])
                self.assertLessEqual(max(abs(one[3] - other[3]), abs(one[4] - other[4])), 1)
        lines = (self.folder / "out/trace.paje").read_text().splitlines()
        times = [float(line.split()[1]) for line in lines if line[0] in "45678"]
        self.assertTrue(times == sorted(times))
        return {state[1] for state in expected}


class States(TraceTest):
    def test_both_traces_agree_with_the_tables(self):
        stages = {"read", "shuffle", "compute", "write"}
        for options, states in [
            ([], stages),
            (["--model", "paper"], stages),
            (["-s", "shsa"], stages | {"reservation"}),
        ]:
            with self.subTest(options):
                self.slotsim(*RUN, *BOTH, *options)
                self.assertEqual(self.assert_traces_hold(self.table_states()), states)

    def test_a_reserved_read_by_hand(self):
        # Background takes 20 MB/s and leaves 80, of which half is booked: 120 MB take 3 s.
        self.read_once("-s", "shsa:reservable=0.5", traffic=TRAFFIC)
        attempt = "w j map 0 0 done".split()
        self.assert_traces_hold(
            [
                ("a", "read", attempt, 0, 3e9, "0"),
                ("a", "reservation", attempt, 0, 3e9, ""),
                ("a", "compute", attempt, 3e9, 4e9, "0"),
            ]
        )
        parents = {row[-1]: row[0] for row in self.dump("Container")}
        self.assertEqual([parents[name] for name in ("a slot 3", "a", "e1")], ["a", "e1", "east"])

        def use_at(time):
            if time < 3:
                return {"utilisation": 0.6, "reserved": 0.4, "background": 0.2}
            share = 0.2 if time < 4 else 0
            return {"utilisation": share, "reserved": 0, "background": share}

        variables, counters = self.dump("Variable"), self.events("C")
        self.assertEqual((len(variables), len(counters)), (3 * 129, 129))
        for _, measure, start, _, _, value in (row[:6] for row in variables):
            self.assertAlmostEqual(float(value), use_at(float(start))[measure], 6)
        for event in counters:
            self.assertEqual((event["name"], event["args"]), ("l", use_at(event["ts"] / 1e6)))

    def test_narrowing(self):
        window = ["--trace-from", "1300s", "--trace-to", "25min"]
        choice = ["--trace-host", "node1?", "--trace-host", "node3", "--trace-workflow", "join"]
        self.slotsim(*RUN, *BOTH, *window, *choice, "-s", "shsa")
        hosts = {"node3", *(f"node{number}" for number in range(10, 20))}
        self.assert_traces_hold(
            (host, state, attempt, max(start, 1300e9), min(end, 1500e9), slot)
            for host, state, attempt, start, end, slot in self.table_states()
            if host in hosts and attempt[0] == "join"
        )
        self.assertEqual({row[-1] for row in self.dump("Container") if row[1] == "Host"}, hosts)
        times = [event["ts"] for event in self.events("C")]
        self.assertEqual((min(times), max(times)), (1300e6, 1500e6))

    def test_a_window_after_the_end_is_empty(self):
        self.read_once("--trace-from", "1h")
        self.assertEqual(self.dump("State") + self.events("X"), [])

    def test_names_stay_text(self):
        for name in 'a "b"', "a,b", "x\ny", "</script>", "=1+1", "Größe 节点", "%s # \\", "0", "_0":
            with self.subTest(name):
                text = quoteattr(name)
                self.write(
                    "p.xml",
                    f'<platform version="4.1"><zone id="z" routing="Full"><host id={text} '
                    f'speed="1Gf"><prop id="rack" value={text}/><prop id="site" value={text}/>'
                    "</host></zone></platform>",
                )
                self.write(
                    "w.xml",
                    f"<workload><workflow id={text}><job id={text}>"
                    '<map tasks="1" work="1Gf"/></job></workflow></workload>',
                )
                self.slotsim("run", "-p", "p.xml", "-w", "w.xml", *BOTH, "--trace-host", name)
                (event,), (state,) = self.events("X"), self.dump("State")
                self.assertEqual((event["args"]["workflow"], event["args"]["job"]), (name, name))
                self.assertEqual(self.events("M")[0]["args"]["name"], " / ".join([name] * 3))
                plain = name.replace('"', "'").replace("\n", " ")
                self.assertEqual([state[0], *state[7:9]], [plain + " slot 0", plain, plain])
                (host,) = self.rows("out/hosts.csv")
                self.assertEqual({host[k].lstrip("'") for k in ("host", "rack", "site")}, {name})


class Files(TraceTest):
    def traces(self):
        return sorted(path.name for path in self.folder.glob("out/trace*"))

    def test_no_trace_outlives_its_result(self):
        self.slotsim(*RUN, *BOTH)
        self.slotsim(*RUN, "-o", "out", "--force", "--trace", "perfetto")
        self.assertEqual(self.traces(), ["trace.json"])
        self.slotsim(*RUN, "-o", "out", "--force")
        self.assertEqual(self.traces(), [])

    def test_a_full_disk(self):
        self.slotsim(*RUN, *BOTH)
        for kind, name in ("paje", "trace.paje"), ("perfetto", "trace.json"):
            size = (self.folder / "out" / name).stat().st_size - 1
            done = self.slotsim(
                *RUN,
                *("--trace", kind, "-o", "new"),
                status=1,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
            )
            self.assertIn("cannot write " + name, done.stderr)
            self.assertFalse((self.folder / "new").exists())

    def test_bad_options(self):
        for options, phrase in [
            (["--trace", "paje"], "-o DIR"),
            (["-o", "out", "--trace", "paje,perfeto"], "did you mean 'perfetto'"),
            (["-o", "out", "--trace", ""], "--trace paje,perfetto"),
            (["-o", "out", "--trace-to", "5s"], "--trace paje,perfetto"),
            ([*BOTH, "--trace-from", "soon"], "--trace-from"),
            ([*BOTH, "--trace-from", "5s", "--trace-to", "5s"], "later"),
            ([*BOTH, "--trace-host", "rack*"], "matches no host"),
            ([*BOTH, "--trace-workflow", "jion"], "did you mean 'join'"),
        ]:
            with self.subTest(options):
                self.refused([*RUN, *options], phrase)
                self.assertFalse((self.folder / "out").exists())


class Tables(TraceTest):
    def lines(self, name):
        return (self.folder / "out" / name).read_text().splitlines()[1:]

    def test_hosts_and_sites_by_hand(self):
        self.read_once()
        # For 2.2 s, one of a's four slots draws 112.5 W, and b would idle at 100 W.
        hosts = ["a,e1,east,2,3,1,0,2.2,247.5,247.5,", "b,w1,west,1,0,0,0,0,0,220,"]
        self.assertEqual(self.lines("hosts.csv"), hosts)
        self.assertEqual(self.lines("sites.csv"), ["west,east,120000000"])
        self.read_once("--set", "slots=5")  # one of five draws 110 W
        self.assertEqual(self.lines("hosts.csv")[0], "a,e1,east,2,0,0,5,2.2,242,242,")

    def test_link_use_by_hand(self):
        # The read gets the 80 MB/s that are left, for 1.5 s. 2.5 s need bins of 1/64 s.
        self.read_once(traffic=TRAFFIC)
        expected = [
            f"l,{n / 64:.7g},{(n + 1) / 64:.7g},{1 if n < 96 else 0.2},0,0.2" for n in range(160)
        ]
        self.assertEqual(self.lines("link_use.csv"), expected)

    def test_link_use_follows_a_profile(self):
        # The link halves at 2 s, after the read, so the background is then 20 MB/s of 50.
        self.write("half.txt", "0 1e8\n2 5e7\n")
        self.read_once(traffic=TRAFFIC, link='bandwidth_file="half.txt"')
        shares = [row["background_utilisation"] for row in self.rows("out/link_use.csv")]
        self.assertEqual(shares, ["0.2"] * 128 + ["0.4"] * 32)

    def test_the_bins_of_the_busiest_links_add_up(self):
        self.write(
            "p.xml",
            """<platform version="4.1"><cluster id="c" prefix="h" suffix="" radical="0-39"
            speed="1Gf" bw="100MBps" lat="50us"/></platform>""",
        )
        summary = self.json("run", "-p", "p.xml", *RUN[3:], "-s", "shsa", "-o", "out")
        carried, reserved = collections.Counter(), collections.Counter()
        for row in self.rows("out/link_use.csv"):
            capacity = 100e6 * (float(row["end_s"]) - float(row["start_s"]))
            carried[row["link"]] += capacity * float(row["utilisation"])
            reserved[row["link"]] += capacity * float(row["reserved_utilisation"])
        links = self.rows("out/links.csv")
        self.assertEqual((len(links), len(carried)), (80, 50))
        self.assertGreater(sum(reserved.values()), 0)
        for row in links:
            name = row["link"]
            if name in carried:
                self.assertAlmostEqual(carried[name], float(row["bytes"]), delta=100)
                self.assertAlmostEqual(reserved[name], float(row["reserved_bytes"]), delta=100)
            else:
                self.assertLessEqual(float(row["bytes"]), min(carried.values()) + 100)
        (pair,) = self.rows("out/sites.csv")
        self.assertAlmostEqual(float(pair["bytes"]), summary["network_bytes"], delta=1)
