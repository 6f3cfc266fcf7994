"""profit beside ws on small generated instances, and its bound in the results."""

from harness import CliTest

GENERATED = ["-p", "platform.xml", "-w", "workload.xml"]


class ProfitTest(CliTest):
    def generate(self, kind, preset, settings):
        options = (f"--set={setting}" for setting in settings.split())
        self.slotsim("generate", kind, preset, *options, "-o", f"{kind}.xml")

    def test_it_merges_as_ws_does_and_lies_between_the_bound_and_ws(self):
        self.generate("platform", "paper", "servers=20")
        self.generate(
            "workload", "paper", "family=genome workflows=6 max-jobs=20 min-jobs=12 tightness=0.5"
        )
        for parameters in "", ":conversion=cwc,accounting=paper":
            ws, profit = (
                self.json("run", *GENERATED, "--model=paper", "-s", name + parameters)
                for name in ("ws", "profit")
            )
            for count in "jobs", "maps", "reduces":
                self.assertEqual(profit[count], ws[count])
            self.assertLessEqual(profit["penalty_bound"], profit["penalty"])
            self.assertLess(profit["penalty"], ws["penalty"] / 2)

    def test_it_halves_the_penalty_on_overloaded_sites(self):
        self.generate("platform", "geo", "racks-per-site=1 hosts-per-rack=4 wan-bandwidth=1Gbps")
        self.generate(
            "workload", "mixed", "workflows=60 interarrival=1s max-input=8GiB deadline-share=1"
        )
        ws, profit = self.json("compare", *GENERATED, "-s", "ws", "-s", "profit")
        self.assertLess(profit["penalty"], ws["penalty"] / 2)
        self.assertIsNone(profit["penalty_bound"])
