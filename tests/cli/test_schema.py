"""The published schema and the reader agree."""

import shutil
import subprocess
import unittest

from harness import ROOT, CliTest

EVERYTHING = """<workload version="1">
  <vm-type id="v" cpu="2" memory="4GiB"/>
  <workflow id="w" submit="1.5 min" deadline="2h" profit="5e3" penalty="0.5" user="u" queue="q"
            priority="-1">
    <job id="b" after="a">
      <reduce tasks="2" chunk="1GB" work="1Gf" work-per-byte="3f" output-ratio="0.1" skew="1">
        <task index="1" share="3" work="2Gf" output="1kB"/>
      </reduce>
      <map tasks="2" input="64MiB" work="1Gf" work-per-byte="2" output="1MB">
        <task input="1MiB" work="3Gf" output="0"><replica host="x"/><replica host="y"/></task>
      </map>
    </job>
    <edge from="a" to="b" data="3MB"/>
    <job id="a"><map tasks="1" output-ratio="0" vm="v"/></job>
  </workflow>
  <traffic from="x" to="y" rate="50MBps" start="1s" end="10min" on="20s" off="40s"/>
</workload>"""


@unittest.skipUnless(shutil.which("xmllint"), "xmllint is not installed")
class Schema(CliTest):
    def validate(self, file):
        command = ["xmllint", "--nonet", "--noout", "--schema", ROOT / "docs/workload.xsd", file]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def test_both_accept(self):
        examples = [
            path
            for path in (ROOT / "workloads").glob("*.xml")
            if self.json("inspect", path)["format"] == "workload"
        ]
        self.assertTrue(examples)
        self.assertEqual(self.json("inspect", self.write("all.xml", EVERYTHING))["edges"], 1)
        for file in *examples, "all.xml":
            done = self.validate(file)
            self.assertEqual(done.returncode, 0, done.stderr)

    def test_both_refuse(self):
        for old, new in [
            ('version="1"', 'version="2"'),
            ('id="w"', 'id=""'),
            ('id="b"', 'id="a"'),
            ("deadline", "dedline"),
            ("2h", "2 hours"),
            ("64MiB", "-64MiB"),
            ("64MiB", "64M"),
            ("64MiB", "64mb"),
            ("3Gf", "3s"),
            ("50MBps", "50s"),
            ('to="y"', ""),
            ('cpu="2"', 'cpu="0"'),
            ('from="a"', ""),
            ("5e3", "lots"),
            ('skew="1"', 'skew="11"'),
            ('tasks="1"', 'tasks="0"'),
            ('tasks="1"', 'tasks="1.5"'),
            ('tasks="1"', ""),
            ('<map tasks="1"', '<reduce tasks="1"'),
            ('<job id="a">', '<job id="a"><map tasks="1"/>'),
            ('host="y"', 'host="x"'),
            ('share="3"', 'input="3"'),
            ('output="1kB"/>', '><replica host="x"/></task>'),
        ]:
            with self.subTest(new):
                self.write("bad.xml", EVERYTHING.replace(old, new))
                self.assertIn("fails to validate", self.validate("bad.xml").stderr)
                self.refused(["inspect", "bad.xml"], "bad.xml:")
