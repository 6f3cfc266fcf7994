"""Past a limit, the refusal is quick and clear, and needs less than 2 GiB."""

import gzip
import os
import resource
import unittest

from avro_history import long
from harness import ROOT, SANITIZED, CliTest

GIB = 1 << 30
RUN = ["run", "-p", ROOT / "platforms/one-rack.xml", "-w", ROOT / "workloads/sort.xml"]

WORKFLOW = '<workload><workflow id="w">'
JOB = '<job id="a"><map tasks="1"/></job>'
ZONE = '<platform><zone id="z" routing="Full">'
RUMEN = '{"jobID": "j", "submitTime": 1, "mapTasks": ['
LONG = "n" * 1001


def cluster(radical, prefix="n"):
    return (
        f'<platform><cluster id="c" prefix="{prefix}" suffix="" radical="{radical}" speed="1Gf" '
        'bw="1Gbps" lat="0s"/></platform>'
    )


def jobs(count, phases):
    body = "".join(f'<job id="{i}">{phases}</job>' for i in range(count))
    return f"{WORKFLOW}{body}</workflow></workload>"


def sls(job="", container=""):
    tasks = f'[{{{container} "container.duration.ms": 1}}]'
    return f'{{{job} "job.start.ms": 0, "job.tasks": {tasks}}}'


class Capped(CliTest):
    cap = 2 * GIB

    def slotsim(self, *arguments, **options):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (self.cap, self.cap))

        # A sanitized program reserves terabytes.
        return super().slotsim(*arguments, preexec_fn=None if SANITIZED else limit, **options)

    def all_refused(self, cases, command=("inspect", "big")):
        for content, *phrases in cases:
            with self.subTest(phrases):
                self.write("big", content)
                self.refused(command, "big:", *phrases)


class Limits(Capped):
    @unittest.skipIf(SANITIZED, "the sanitizer copies a growing buffer, which takes seconds")
    def test_a_gzip_bomb(self):
        bomb = gzip.compress(b" " * (1 << 20)) * 4096
        self.all_refused([(bomb, "512 MiB or more", "split it")])

    @unittest.skipIf(SANITIZED, "needs the cap")
    def test_too_little_memory_within_the_limits(self):
        self.cap = GIB // 4
        self.write("big", gzip.compress(b" " * (1 << 20)) * 400)
        self.refused(["inspect", "big"], "out of memory", status=1)

    def test_nesting(self):
        deep = 100000
        zones = "".join(f'<zone id="{i}" routing="Full">' for i in range(100))
        self.all_refused(
            [
                ("<platform>" + zones, "nest more than 64"),
                ("<adag><invoke>" + "<a>" * deep, "nest more than 64"),
                ('{"workflow":' + "[" * deep, "nest more than 64"),
                (RUMEN + '{"a":' * deep, "nest more than 64"),
                ('{"name": "r", "children": [' * deep, "nest more than 64"),
            ]
        )

    def test_a_few_bytes_that_ask_for_much(self):
        disks = "".join(f'<disk id="{i}" read_bw="1" write_bw="1"/>' for i in range(257))
        self.all_refused(
            [
                (cluster("0-2000000000"), "more than 1000000 hosts"),
                (cluster("0-99999999999"), "below 2^31"),
                (cluster("0-999999", LONG), "over 1000 bytes", "shorten"),
                (f'{ZONE}<host id="h" speed="1">{disks}', "more than 256 disks"),
                (jobs(51, '<map tasks="1e7"/>'), "more than 500000000 tasks"),
                (f'{WORKFLOW}<job id="{LONG}">', "over 1000 bytes"),
                (f'<adag><child ref="{LONG}"><parent ref="a"/>', "over 1000 bytes"),
                ("2000000000 1\n5\n", "activities", "1,500,000"),
                ("2 2000000000\n5\n", "resources", "too large"),
                ("4 1\n1 0 2000000000 0 1 2:3\n", "mappers", "10,000,000"),
                ("input_chunks 2000000000\n", "input_chunks", "10,000,000"),
                (sls('"job.count": 1e9,'), "job.count", "1,500,000"),
                (sls('"job.count": 1e6,', '"count": 1e6,'), "more than 10000000 tasks"),
                (sls(f'"job.count": 1e6, "job.id": "{LONG}",'), "over 1000 bytes"),
                ('{"num_jobs": 1e9, "job_classes": []}', "num_jobs", "1,500,000"),
            ]
        )

    def test_a_binary_history_is_not_trusted(self):
        def history(kind, data):
            fields = f'[{{"name": "a", "type": {kind}}}]'
            schema = f'{{"type": "record", "name": "E", "fields": {fields}}}'
            return f"Avro-Binary\n{schema}\n".encode() + data, "truncated or damaged"

        self.all_refused(
            [
                history('"string"', long(-53)),
                history('"string"', long(1 << 40)),
                history('{"type": "array", "items": "null"}', long(1 << 60)),
                history('"E"', b"x"),
            ]
        )

    def test_experiments(self):
        head = "[experiment]\nversion = 1\n[factors]\n"
        levels = " ".join(map(str, range(1, 1001)))
        factors = "".join(f"set.{key} = {levels}\n" for key in ("slots", "reduces", "heartbeat"))
        self.all_refused(
            [
                (head + factors, "1,000,000,000 combinations"),
                (head + "[a b]\n" * 200000, "more than 1 MiB"),
            ]
        )

    def test_queue_files(self):
        nested = '<queue name="q">' * 40 + "</queue>" * 40
        self.all_refused(
            [
                (f"<allocations>{nested}</allocations>", "nest more than 32"),
                (f'<allocations><queue name="{LONG}"/></allocations>', "over 1000 bytes"),
                ("<allocations>" + "<a/>" * (4 << 20), "more than 16 MiB"),
            ],
            [*RUN, "-s", "fair:config=big"],
        )

    def test_presets(self):
        for kind, preset, settings, phrase in [
            ("platform", "paper", "servers=1e9", "1,000,000"),
            ("platform", "geo", "sites=500 racks-per-site=20 hosts-per-rack=1e6", "hosts"),
            ("platform", "gmap", "servers=1e6 cpu=1e5", "slots"),
            ("workload", "sort", "input=1PiB split-size=1KiB", "maps"),
            ("workload", "mixed", "workflows=1e6", "jobs"),
            ("workload", "paper", "workflows=1e6 min-jobs=1e6 max-jobs=1e6", "jobs"),
            ("workload", "gmap", "users=1e6 max-tasks=1e6", "jobs"),
            ("workload", "batch", "tasks=1e6 batches=1e6", "tasks"),
        ]:
            with self.subTest(kind=kind, preset=preset):
                options = [word for setting in settings.split() for word in ("--set", setting)]
                self.refused(["generate", kind, preset, "-o", "big", *options], phrase)


@unittest.skipUnless(os.environ.get("SLOTSIM_FULL_FILES"), "set SLOTSIM_FULL_FILES: takes minutes")
class FullFiles(Capped):
    """Files just under the size limit, made of the smallest parts that each reader keeps."""

    def refuses(self, head, part, phrase, tail="", numbered=0):
        """The first `numbered` parts get their number in place of %d; spaces follow them."""
        with open(self.folder / "big", "w") as stream:
            stream.write(head)
            for start in range(0, numbered, 100000):
                stream.write("".join(part % i for i in range(start, start + 100000)))
            block = " " * 100000 if numbered else part * (100000 // len(part) + 1)
            while stream.tell() + len(block) < (511 << 20):
                stream.write(block)
            stream.write(tail)
        self.refused(["inspect", "big"], "big:", phrase)

    def test_edges(self):
        self.refuses(WORKFLOW + JOB, '<edge from="a" to="a"/>', "10000000 elements")

    def test_after(self):
        job = '<job id="%d" after="' + "a " * 2000 + '"><map tasks="1"/></job>'
        self.refuses(WORKFLOW + JOB, job, "10000000 dependencies", "</workflow></workload>", 100000)

    def test_tasks(self):
        self.refuses(WORKFLOW + '<job id="a"><map tasks="1e7">', "<task/>", "10000000 elements")

    def test_skew(self):
        phases = '<map tasks="1"/><reduce tasks="1e7" skew="1"/>'
        self.all_refused([(jobs(60, phases), "more than 20000000 tasks in phases that have skew")])

    def test_traffic(self):
        self.refuses("<workload>", '<traffic from="a" to="b" rate="1"/>', "10000000 elements")

    def test_workflows(self):
        workflow = f'<workflow id="%d">{JOB}</workflow>'
        self.refuses("<workload>", workflow, "1500000 jobs", numbered=1600000)

    def test_swim(self):
        self.refuses("", "j%d 0 0 0 0 0\n", "1500000 jobs", numbered=1600000)

    def test_hosts(self):
        self.refuses(ZONE, '<host id="%d" speed="1"/>', "1000000 hosts", numbered=1100000)

    def test_links(self):
        link = '<link id="%d" bandwidth="1" sharing_policy="SPLITDUPLEX"/>'
        self.refuses(ZONE, link, "2000000 links", numbered=2100000)

    def test_routers(self):
        self.refuses(ZONE, '<router id="r"/>', "10000000 elements")

    def test_a_profile(self):
        trace = ZONE + '<trace id="t" periodicity="0">'
        self.refuses(trace, "0 0\n", "10000000 points", "</trace>")

    def test_a_profile_that_many_hosts_share(self):
        self.write("profile", "0 1\n" * 100000)
        hosts = "".join(f'<host id="{i}" speed="1" speed_file="profile"/>' for i in range(10000))
        self.all_refused([(ZONE + hosts, "10000000 points")])

    def test_workers(self):
        actor = '<actor host="%d" function="worker"/>'
        self.refuses("<platform>", actor, "1000000 workers", numbered=1100000)

    def test_dax(self):
        self.refuses("<adag>", '<job id="a"/>', "10000000 elements")

    def test_patterson(self):
        self.refuses("100000 0\n", "0 1000" + " 1" * 1000 + "\n", "10000000 dependencies")

    def test_wfformat(self):
        self.refuses('{"workflow": {"tasks": [', "{},", "10000000 values")

    def test_json_text(self):
        self.refuses('{"workflow": [', f'"{LONG}",', "256 MiB of text")

    def test_rumen(self):
        self.refuses(RUMEN, "{},", "5000000 tasks")

    def test_rumen_attempts(self):
        self.refuses(RUMEN, '{"attempts": [{}, {}]},', "5000000 tasks or attempts")

    def test_coflows(self):
        self.refuses("1 1000000\n", "1 0 1 0 1000" + " 0:1" * 1000 + "\n", "10000000 tasks")
