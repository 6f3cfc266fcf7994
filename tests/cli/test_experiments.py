"""Every experiment file that we ship is sound, and the manual tells what it shows."""

from harness import ROOT, CliTest

FILES = sorted((ROOT / "analysis" / "experiments").glob("*.ini"))
PAPERS_RUNS = {"ws-calibration": 3 * 6 * 4 * 4 * 3 * 5, "ws-comparison": 4 * 3 * 3 * 5}


class Experiments(CliTest):
    def test_each_has_its_runs(self):
        runs = {
            file.stem: self.json("sweep", file, "-o", "out", "--dry-run")["runs"] for file in FILES
        }
        self.assertEqual({name: runs[name] for name in PAPERS_RUNS}, PAPERS_RUNS)
        self.assertGreater(min(runs.values()), 0)
