"""What is installed under SLOTSIM_PREFIX, tried from an empty folder as its manual says."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

PREFIX = Path(os.environ["SLOTSIM_PREFIX"])
DATA = PREFIX / "share/slotsim"
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{PREFIX}/bin:{os.environ['PATH']}",
    "PKG_CONFIG_PATH": str(next(PREFIX.glob("lib*/**/pkgconfig/slotsim.pc")).parent),
    "DATA": str(DATA),
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DATA / "docs" / page).read_text(), re.S)


class Installed(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def shell(self, script):
        bash = ["bash", "-ec", script]
        done = subprocess.run(
            bash, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_the_examples_and_the_report(self):
        said = self.shell(
            """slotsim run -p "$DATA/platforms/stragglers.xml" -w "$DATA/workloads/sort.xml" -o out
            slotsim report out"""
        )
        self.assertIn("160 maps, 20 reduces", said)
        self.assertIn("showReport", (self.folder / "out/report.html").read_text())
        self.assertTrue((DATA / "docs/workload.xsd").exists())

    def test_a_sweep_and_its_statistics(self):
        self.shell(
            """slotsim sweep "$DATA/analysis/experiments/quick.ini" -o out
            "$DATA/scripts/analyse" out/results.csv -o statistics"""
        )
        self.assertTrue(list((self.folder / "statistics").glob("*.png")))

    def test_the_plugin_tutorial(self):
        (self.folder / "urgent.c").write_text("\n".join(blocks("plugins.md", "c")))
        said = self.shell("".join(blocks("plugins.md", "sh")))
        self.assertIn("kept the invariants", said)
        summaries = json.loads((self.folder / "out/summary.json").read_text())
        names = [summary["scheduler"] for summary in summaries]
        self.assertEqual(names, ["ws", "urgent", "urgent:haste=10s"])

    def test_the_library_tutorial_gives_the_commands_figures(self):
        (self.folder / "profits.c").write_text(blocks("library.md", "c")[0])
        printed = self.shell(blocks("library.md", "sh")[0]).splitlines()[-6:]
        compare = "slotsim compare -p geo.xml -w mixed.xml -s fifo -s ws:conversion=none --seeds 3"
        runs = json.loads(self.shell(f"{compare} --json"))
        self.assertEqual(printed, [f"{r['scheduler']} {r['seed']} {r['profit']:g}" for r in runs])

    def test_the_cmake_package(self):
        said = self.shell(
            """cmake -S "$DATA/examples" -B b && cmake --build b
            b/slowstart "$DATA/platforms/one-rack.xml" "$DATA/workloads/sort.xml"
            slotsim schedulers b/urgent.so"""
        )
        self.assertIn("slowstart=1 seed 2", said)
        self.assertIn("haste=0", said)

    def test_the_man_page(self):
        self.assertIn("EXIT STATUS", self.shell(f"man --warnings -M '{PREFIX}/share/man' slotsim"))

    def test_completion(self):
        for line, expected in [
            ("comp", ["compare"]),
            ("compare --see", ["--seed", "--seeds"]),
            ("run -s fa", ["fair"]),
            ("run --set slows", ["slowstart="]),
            ("generate platform ge", ["geo"]),
            ("calibrate --pre", ["--predict"]),
            ("generate workload --set famil", ["family="]),
        ]:
            words = ["slotsim", *line.split()]
            said = self.shell(
                f"""set +e; source '{PREFIX}/share/bash-completion/completions/slotsim'
                COMP_WORDS=({" ".join(words)}) COMP_CWORD={len(words) - 1}
                _slotsim slotsim {words[-1]} {words[-2]}; echo "${{COMPREPLY[@]}}" """
            )
            self.assertEqual(sorted(said.split()), expected)


if __name__ == "__main__":
    unittest.main()
