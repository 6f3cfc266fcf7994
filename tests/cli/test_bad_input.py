"""Bad input ends with status 2 and a message: file, line, cause and remedy."""

import gzip

from harness import ROOT, CliTest

PLATFORM = ROOT / "platforms/one-rack.xml"
WORKLOAD = ROOT / "workloads/sort.xml"

MAP = '<map tasks="1"/>'
HOSTS = '<host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>'
LINK = '<link id="wire" bandwidth="1Gbps"/>'
ROUTE = '<route src="a" dst="b"><link_ctn id="wire"/></route>'
CLUSTER = '<cluster id="c" prefix="n" suffix="" radical="0-3" speed="1Gf" bw="1Gbps" lat="0s"/>'
SWIM = "job0\t0\t0\t100\t10\t1\n"


# Each builder puts its first argument on line 2, and the others on the lines after it.
def workflow(*lines):
    return "\n".join(['<workload><workflow id="w">', *lines, "</workflow></workload>"])


def job(*lines):
    return "\n".join(
        ['<workload><workflow id="w"><job id="j">', *lines, "</job></workflow></workload>"]
    )


def zone(*lines):
    return "\n".join(['<platform><zone id="z" routing="Full">', *lines, "</zone></platform>"])


def root(*lines):
    return "\n".join(['<platform version="4.1">', *lines, "</platform>"])


def after(name, names):
    return f'<job id="{name}" after="{names}">{MAP}</job>'


def actor(host, function="worker", inside=""):
    return f'<actor host="{host}" function="{function}">{inside}</actor>'


def prop(key, value):
    return f'<prop id="{key}" value="{value}"/>'


class BadInput(CliTest):
    def all_refused(self, arguments, cases):
        """A case is the content of the file 'bad', the line at fault, and phrases."""
        for content, line, *phrases in cases:
            with self.subTest(content=content[:200]):
                self.write("bad", content)
                place = f"bad:{line}: " if line else "bad: "
                self.refused(["run", *arguments], place, *phrases)

    def test_workloads(self):
        twice = workflow(after("a", ""), '</workflow><workflow id="w">', after("a", ""))
        replica = '<map tasks="1"><task><replica host="nodr1"/></task></map>'
        cases = [
            (workflow(after("a", "b"), after("b", "a")), 2, "cycle: a after b after a", "remove"),
            (workflow(after("z", "a"), after("a", "a")), 3, "cycle: a after a", "remove"),
            (workflow(after("scan", ""), after("b", "scna")), 3, "did you mean 'scan'"),
            (workflow(after("a", ""), after("b", ""), after("c", "a,b")), 4, "with spaces"),
            (workflow(after("a", ""), after("a", "")), 3, "duplicate job", "line 2", "rename"),
            (twice, 3, "duplicate workflow", "bad:1", "rename"),
            (workflow(after("", "")), 2, "empty", "give it a name"),
            (workflow(), 1, "no job", "add one"),
            (job('<reduce tasks="1"/>'), 1, "no <map>"),
            (job(MAP, MAP), 3, "second <map>"),
            (job("<map/>"), 2, "lacks the attribute 'tasks'", "add it"),
            (job('<mapp tasks="1"/>'), 2, "did you mean 'map'"),
            (job('<map tasks="1" inptu="1MB"/>'), 2, "'inptu'", "did you mean 'input'"),
            (job('<map tasks="1">64MiB</map>'), 2, "stray text", "attributes"),
            (job('<map tasks="0"/>'), 2, "least allowed is 1"),
            (job('<map tasks="2.5"/>'), 2, "fraction", "whole number"),
            (job('<map tasks="1.000"/>'), 2, "thousands", "plain digits"),
            (job('<map tasks="1e12"/>'), 2, "too large", "10,000,000"),
            (job('<map tasks="1" input="-1MB"/>'), 2, "negative", "least allowed"),
            (job('<map tasks="1" input="9EB"/>'), 2, "too large", "1 PiB"),
            (job('<map tasks="1" input="1TB" output-ratio="1e6"/>'), 1, "too large", "ratios"),
            (job('<map tasks="1" input="1,5GB"/>'), 2, "decimal point"),
            (job('<map tasks="1" input="64mb"/>'), 2, "unknown unit 'mb'", "B is bytes"),
            (job('<map tasks="1" work="30s"/>'), 2, "unknown unit 's'", "30Gf"),
            (job('<map tasks="1" work="nan"/>'), 2, "not a number"),
            (job('<map tasks="1" output="1B" output-ratio="1"/>'), 2, "keep one"),
            (job('<map tasks="1"><task/>', "<task/></map>"), 3, "beyond", "raise tasks"),
            (job(replica), 2, "no host 'nodr1'", "did you mean 'node1'"),
            ('<workload version="2"/>', 1, "version '2'", "reads version 1"),
            (job(MAP, '<reduce tasks="1"/>')[:-35], 3, "truncated", "get it again"),
            (gzip.compress(job(MAP).encode())[:-12], None, "truncated", "again"),
            ('<?xml version="1.0"?>\noops\n' + job(MAP), 2, "stray text before the root"),
            ("<!-- a remark -->\n\noops" + job(MAP), 3, "stray text before the root"),
            ("Here it is:\n" + job(MAP), 1, "stray text before the root"),
            ("", None, "empty"),
            (b"\x7fELF\0\0\1", None, "binary"),
            ("Dear diary\n", 1, "unknown format", "expected"),
        ]
        self.all_refused(["-p", PLATFORM, "-w", "bad"], cases)

    def test_background_traffic(self):
        def traffic(more="", to="node2", rate="1MBps"):
            return f'<workload>\n<traffic from="node1" to="{to}" rate="{rate}" {more}/></workload>'

        cases = [
            (traffic().replace('rate="1MBps"', ""), 2, "lacks the attribute 'rate'"),
            (traffic(rate="0"), 2, "least allowed"),
            (traffic(rate="5s"), 2, "unknown unit 's'"),
            (traffic(to="node1"), 2, "to itself", "name two hosts"),
            (traffic(to="nodr2"), 2, "no host 'nodr2'", "did you mean 'node2'"),
            (traffic('start="1min" end="60s"'), 2, "not after its start"),
            (traffic('end="1h" on="1s"'), 2, "set both"),
            (traffic('end="1h" off="1s"'), 2, "set both"),
            (traffic('end="1h" on="0s" off="0s"'), 2, "least allowed"),
            (traffic('on="1s" off="1s"'), 2, "needs an end"),
            (traffic('end="4000001s" on="1s" off="1s"'), 2, "2,000,000", "lengthen"),
        ]
        self.all_refused(["-p", PLATFORM, "-w", WORKLOAD, "-w", "bad"], cases)
        self.all_refused(["-p", PLATFORM, "-w", "bad"], [(traffic(), None, "no workflow", "-w")])

    def test_swim_traces(self):
        cases = [
            (SWIM + "job1\t5\t5\t100", 2, "only 4", "truncated"),
            (SWIM + SWIM, 2, "duplicate", "rename"),
            (SWIM + "job1\t5\t5\t-100\t0\t0\n", 2, "input bytes", "negative"),
            (SWIM + "job1\t5\t5\t1e18\t0\t0\n", 2, "maps", "block-size"),
            (SWIM + "job1\t5\t5\t700.000\t0\t0\n", 2, "thousands", "plain digits"),
            (SWIM + "job1\t5\t5\t1.5\t0\t0\n", 2, "fraction"),
            (SWIM + "job1\t5\t5\t64M\t0\t0\n", 2, "unknown unit"),
            ("job0,0,0,700,000,10,1\n", 1, "more numbers than columns", "grouping"),
            ("1\t1001\t0\t0\t100\t10\t1\n", 1, "more numbers than columns", "header"),
            ("first\t0\tn/a\t100\t10\t1\n" + SWIM, 1, "gap", "not a number"),
            ("first\t0\t0\n" + SWIM, 1, "numbers missing", "complete it"),
            ("job\tsubmit\tgap\tinput_MB\tshuffle\toutput\n" + SWIM, 1, "'input_MB'", "convert"),
            ("job\tsubmit\tgap\tshuffle\tread\twritten\n" + SWIM, 1, "'shuffle'", "name the"),
        ]
        self.all_refused(["-p", PLATFORM, "-w", "bad"], cases)

    def test_platforms(self):
        split = LINK.replace("/>", ' sharing_policy="SPLITDUPLEX"/>')
        cases = [
            (zone(HOSTS), 2, "no route from", "add one"),
            (zone(HOSTS, LINK, ROUTE.replace("wire", "wier")), 4, "unknown link 'wier'", "declare"),
            (zone(HOSTS, LINK, ROUTE.replace('"b"', '"c"')), 4, "'c'"),
            (zone(HOSTS, split, ROUTE), 4, "SPLITDUPLEX", "add direction"),
            (zone(HOSTS, HOSTS), 3, "duplicate host 'a'", "line 2", "rename"),
            (zone(HOSTS, LINK, LINK), 4, "duplicate link", "line 3", "rename"),
            (zone(CLUSTER, CLUSTER), 3, "duplicate zone or cluster 'c'", "line 2", "rename"),
            (zone('<host id="a" sped="1Gf"/>'), 2, "did you mean 'speed'"),
            (zone('<host id="a" speed="-1Gf"/>'), 2, "negative"),
            (zone('<host id="a" speed="3GHz"/>'), 2, "unknown unit 'GHz'", "30Gf"),
            (zone('<host id="a" speed="1Gf" core="0"/>'), 2, "least allowed is 1"),
            (zone('<host id="a" speed="1Gf" pstate="1"/>'), 2, "pstate", "lower it"),
            (zone('<host id="" speed="1Gf"/>'), 2, "empty", "give it a name"),
            (zone('<host id="a" speed="1Gf" speed_file="gone"/>'), 2, "gone", "check the path"),
            (zone(HOSTS, LINK.replace("1Gbps", "1Gbps,2Gbps")), 3, "keep one value"),
            (zone(), 1, "no host", "add a"),
            (root(CLUSTER.replace("0-3", "3-0")), 2, "radical", "0-9,12"),
            (root(CLUSTER.replace("/>", ' topology="TORUS"/>')), 2, "needs topo_parameters"),
            (root(CLUSTER, f"<config>{prop('slots', 2)}</config>"), 3, "move it above"),
            (root(CLUSTER).replace("4.1", "2"), 1, "too old", "simgrid_update_xml"),
            (zone(HOSTS, LINK)[:-25], 3, "truncated"),
        ]
        self.all_refused(["-p", "bad", "-w", WORKLOAD], cases)

    def test_deployments(self):
        def with_heartbeat(host, seconds):
            return actor(host, inside=prop("heartbeat", seconds))

        cases = [
            (root(actor("nodr1")), 2, "no host 'nodr1'", "did you mean 'node1'"),
            (root(actor("node1", "wroker")), 2, "did you mean 'worker'"),
            (root(actor("node1"), actor("node1")), 3, "duplicate worker", "line 2", "keep one"),
            (root(actor("node1", inside=prop("slot", 1))), 2, "did you mean 'slots'"),
            (root(with_heartbeat("node1", 1), with_heartbeat("node2", 2)), 3, "set it once"),
        ]
        self.all_refused(["-p", PLATFORM, "-d", "bad", "-w", WORKLOAD], cases)

    def test_profiles(self):
        platform = self.write("p.xml", zone('<host id="a" speed="1Gf" speed_file="bad"/>'))
        cases = [
            ("0 1\n5\n", 2, "a time and a value"),
            ("0 1\n5 0,5\n", 2, "a time and a value"),
            ("5 1\n2 1\n", 2, "sort by time"),
            ("value,time\n0.5,0\n1,9\n", 1, 'time="value"', "not a number"),
            ("time_ms,value\n0,1\n", 1, "'time_ms' states another unit", "write seconds"),
            ("time\tload (%)\n0\t1\n", 1, "another unit", "fraction"),
            ("0 -1\n", 1, "negative"),
            ("# nothing\n", 1, "empty"),
            ("0 1\n9 0.5\nPERIODICITY 5\n", 3, "raise PERIODICITY"),
            ("0 1\nPERIODICITY 5\nLOOPAFTER 5\n", 3, "keep only"),
            ("STOCHASTIC LOOP\nDET 0 DET 1\n", 2, "repeats before"),
            ("STOCHASTIC\nDET 1 UNFI 0.5 1\n", 2, "did you mean 'UNIF'"),
            ("STOCHASTIC\nDET 1 UNIF 0.5\n", 2, "distribution"),
        ]
        self.all_refused(["-p", platform, "-w", WORKLOAD], cases)

    def test_a_phase_with_no_slot(self):
        for phase in "map", "reduce":
            self.all_refused(
                ["-p", PLATFORM, "-w", "bad", "--set", f"{phase}-slots=0"],
                [(job(MAP, '<reduce tasks="1"/>'), 1, f"no worker has a {phase} slot", "--set")],
            )

    def test_entities_are_neither_loaded_nor_expanded(self):
        self.write("private.txt", "do-not-show")
        self.write("private.dtd", '<!ENTITY x "do-not-show">')
        laughs = '<!ENTITY e0 "ha">'
        laughs += "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
        laughs += '<!ENTITY x "&e9;">'
        for doctype in (
            '[<!ENTITY x SYSTEM "private.txt">]',
            '[<!ENTITY % x SYSTEM "private.dtd"> %x;]',
            'SYSTEM "private.dtd"',
            f"[{laughs}]",
        ):
            for name, body in (
                ("workload", workflow(after("&x;", ""))),
                ("platform", zone('<host id="&x;" speed="1Gf"/>')),
                ("platform", root(actor("&x;"))),
            ):
                with self.subTest(doctype=doctype[:40], body=body):
                    self.write("bad", f"<!DOCTYPE {name} {doctype}>{body}")
                    said = self.slotsim("inspect", "bad", status=2).stderr
                    self.assertRegex(said, r"bad:\d: .*[Ee]ntit")
                    self.assertNotIn("do-not-show", said)

    def test_a_wrong_encoding_gets_our_message_alone(self):
        self.write("bad", b'<?xml version="1.0" encoding="Shift_JIS"?><workload>\xff\xff\xff\xff')
        [line] = self.slotsim("inspect", "bad", status=2).stderr.splitlines()
        self.assertRegex(line, "bad:1: .*encoding")

    def test_a_stalled_run_says_what_waits_for_what(self):
        self.write("dies", "0 1\n1 0\n")
        self.write("p.xml", zone('<host id="a" speed="1Gf" speed_file="dies"/>'))
        first = '<job id="one"><map tasks="1" work="9Gf"/></job>'
        self.write("w.xml", workflow(first, after("two", "one")))
        self.refused(
            ["run", "-p", "p.xml", "-w", "w.xml"],
            "job 'one': map 0 on 'a' waits for a core",
            "speed profile stays at 0",
            "job 'two': waits for job 'one'",
            status=1,
        )
