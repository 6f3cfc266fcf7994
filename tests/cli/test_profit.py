"""profit beside ws on small generated instances, and its bound in the results."""

from harness import CliTest

GENERATED = ["-p", "platform.xml", "-w", "workload.xml"]


class ProfitTest(CliTest):
    def test_it_merges_as_ws_does_and_lies_between_the_bound_and_ws(self):
        self.make_input("platform", "paper", servers=20)
        self.make_input(
            "workload", "paper", family="genome", workflows=6, max_jobs=20, min_jobs=12,
            tightness=0.5,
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
        self.make_input(
            "platform", "geo", racks_per_site=1, hosts_per_rack=4, wan_bandwidth="1Gbps"
        )
        self.make_input(
            "workload", "mixed", workflows=60, interarrival="1s", max_input="8GiB", deadline_share=1
        )
        ws, profit = self.json("compare", *GENERATED, "-s", "ws", "-s", "profit")
        self.assertLess(profit["penalty"], ws["penalty"] / 2)
        self.assertIsNone(profit["penalty_bound"])
