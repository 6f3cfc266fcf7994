"""What the tests of sweeps share."""

from harness import ROOT, CliTest

ONE_RACK = ROOT / "platforms/one-rack.xml"
HEAD = "[experiment]\nversion = 1\n"
GENERATED = HEAD + """\
platform = geo:sites=2,classes=2,racks-per-site=1,hosts-per-rack=2
workload = mixed:workflows=4,max-input=512MiB
"""
# 12 runs
SMALL = GENERATED + """\
seeds = 3
[factors]
set.replication = 1 2
scheduler = fifo heft
"""


class SweepTest(CliTest):
    def sweep(self, text, *options, folder="out"):
        """Returns what --json prints."""
        return self.json("sweep", self.write("study.ini", text), "-o", folder, *options)

    def table(self, folder="out"):
        return (self.folder / folder / "results.csv").read_bytes()

    def columns(self, *names, folder="out"):
        return [tuple(row[name] for name in names) for row in self.rows(f"{folder}/results.csv")]

    def start(self, *options, folder="out", **streams):
        return self.launch("sweep", "study.ini", "-o", folder, *options, **streams)

    def journal_lines(self, folder="out"):
        pages = (self.folder / folder / "journal").glob("*.jsonl")
        return sum(page.read_bytes().count(b"\n") for page in pages)

    def write_one_task(self):
        """A map of 12 Gf, so that a run at a map-speed of N Gf takes 12 / N seconds."""
        job = '<job id="j"><map tasks="1" input="0" output="0" work="12Gf"/></job>'
        self.write("one.xml", f'<workload><workflow id="w">{job}</workflow></workload>')
        return f"{HEAD}platform = '{ONE_RACK}'\nworkload = one.xml\nset.heartbeat = 0\n"
