"""The statistics command, against values worked by hand and Pearson and Hartley's table of q."""

import contextlib
import io
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))
from analysis.stats.__main__ import main  # noqa: E402
from analysis.stats.anova import Anova  # noqa: E402
from analysis.stats.results import choose_study, read_results  # noqa: E402

# Cell means are 10 14 18 and 12 20 22, so the schedulers' are 14 and 18, the sizes' 11, 17 and 20,
# and the seeds' 15 and 17. The interaction's effects are 1, -1 and 0.
WORKED = """\
scheduler,size,seed,status,rdi,error
x,5,1,ok,9.0,
x,5,2,ok,11.0,
x,10,1,ok,12.0,
x,10,2,ok,16.0,
x,20,1,ok,17.0,
x,20,2,ok,19.0,
y,5,1,ok,11.0,
y,5,2,ok,13.0,
y,10,1,ok,20.0,
y,10,2,ok,20.0,
y,20,1,ok,21.0,
y,20,2,ok,23.0,
"""
ONE_FAILED = WORKED.replace("x,10,2,ok,16.0,", 'x,10,2,failed,,"it crashed,\nbadly"')
Q_3_MEANS = {5: 4.602, 6: 4.339}  # by degrees of freedom


class StatsTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, text):
        content = text if isinstance(text, bytes) else text.encode()
        (self.folder / "results.csv").write_bytes(content)
        return self.folder

    def fit(self, text, **options):
        return Anova(choose_study(read_results(self.write(text)), "rdi"), **options)

    def analyse(self, text, *options, status=0):
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            self.assertEqual(main([str(self.write(text)), *options]), status, printed.getvalue())
        return printed.getvalue()

    def assert_effect(self, anova, term, sum_of_squares, df, f):
        effect = anova.effect(term)
        self.assertAlmostEqual(effect.sum_of_squares, sum_of_squares)
        self.assertEqual(effect.df, df)
        self.assertAlmostEqual(effect.f, f)


class ByHand(StatsTest):
    def test_two_factors(self):
        anova = self.fit(WORKED, blocks=False)
        self.assertAlmostEqual(anova.error_sum_of_squares, 2 * (1 + 4 + 1 + 1 + 0 + 1))
        self.assertEqual(anova.error_df, 6)
        self.assert_effect(anova, ("scheduler",), 12 * 4, 1, 18)
        self.assert_effect(anova, ("size",), 4 * (25 + 1 + 16), 2, 31.5)
        self.assert_effect(anova, ("scheduler", "size"), 8, 2, 1.5)
        # With 2 and n degrees of freedom, p = (1 + 2F/n) ^ (-n/2).
        self.assertAlmostEqual(anova.effect(("scheduler", "size")).p, 1.5**-3)

    def test_seeds_as_blocks(self):
        anova = self.fit(WORKED)
        self.assertEqual(anova.error_df, 5)
        self.assert_effect(anova, ("seed",), 12, 1, 12 / 0.8)
        self.assert_effect(anova, ("size",), 168, 2, 84 / 0.8)

    def test_tukey(self):
        means = self.fit(WORKED, blocks=False).means(("size",))
        self.assertEqual([round(value, 9) for value in means.values], [11, 17, 20])
        difference = Q_3_MEANS[6] * (16 / 6 / 4) ** 0.5
        self.assertAlmostEqual(means.honest_difference(1, 2), difference, 3)
        self.assertAlmostEqual(means.half_widths[0], difference / 2, 3)
        self.assertIn("| 10 | 17.00 | 1.77 | 20 |", self.analyse(WORKED, "--no-blocks"))
        self.assertIn("| 10 | 17.00 | 1.03 |  |", self.analyse(WORKED))

    def test_means_of_an_interaction(self):
        means = self.fit(WORKED).means(("size", "scheduler"))
        self.assertEqual(means.levels[:3], [("5", "x"), ("5", "y"), ("10", "x")])
        self.assertEqual([round(value, 9) for value in means.values], [10, 12, 14, 20, 18, 22])

    def test_a_failed_run_does_not_tilt_the_means(self):
        anova = self.fit(ONE_FAILED, blocks=False)
        # The contrast is 40 - 54, over cells whose 1/n add up to 3.5; the error is 8 on 5.
        self.assert_effect(anova, ("scheduler",), 14**2 / 3.5, 1, 56 / 1.6)
        means = anova.means(("size",))
        self.assertAlmostEqual(means.values[1], (12 + 20) / 2)
        self.assertAlmostEqual(means.honest_difference(0, 1), Q_3_MEANS[5] * 0.5**0.5, 3)
        printed = self.analyse(ONE_FAILED)
        self.assertIn("1 of 12 runs, which failed", printed)
        self.assertIn("| 10 | 12.00 (n=1) | 20.00 ± 0.00 |", printed)

    def test_equal_spread(self):
        # The residuals' sizes are 1 1 2 2 1 1 and 1 1 0 0 1 1: F = (4/3) / (8/3 / 10).
        check = self.fit(WORKED, blocks=False).checks()[1]
        self.assertEqual(check.assumption, "Equal spread over scheduler")
        self.assertAlmostEqual(check.statistic, 5)

    def test_the_checks_tell_sound_residuals_from_skewed_ones(self):
        def verdicts(noise):
            draws = random.Random(1)
            rows = [f"{k},{seed},ok,{noise(draws, k)}\n" for k in (1, 4) for seed in range(100)]
            anova = self.fit("k,seed,status,rdi\n" + "".join(rows), blocks=False)
            return [check.p > 0.05 for check in anova.checks()]

        self.assertEqual(verdicts(lambda draws, k: draws.gauss(k, 1)), [True, True])
        self.assertEqual(verdicts(lambda draws, k: k * draws.expovariate(1)), [False, False])

    def test_intervals_count_each_seed_once(self):
        # t(0.975, 1) = 12.706, and the standard error of two values is half their difference.
        self.assertIn("| 5 | 10.00 ± 12.71 | 12.00 ± 12.71 |", self.analyse(WORKED))
        one_size = self.analyse(WORKED, "--where=size=10")
        self.assertIn("| x | 14.00 ± 25.41 |", one_size)
        self.assertIn("size is always 10.", one_size)


class DerivedResponses(StatsTest):
    def values(self, text, *conditions, **options):
        study = choose_study(read_results(self.write(text)), "rdi", conditions, **options)
        return [round(value, 9) for value in study.values]

    def test_a_ratio_needs_a_divisor(self):
        text = "k,seed,status,rdi,bound\na,1,ok,6,4\na,2,ok,6,0\nb,1,ok,6,\nb,2,ok,9,3\n"
        self.assertEqual(self.values(text, over="bound"), [1.5, 3])
        self.assertIn("2 of 4 runs, which have no rdi / bound", self.analyse(text, "--over=bound"))

    def test_a_saving_is_paired_by_seed_and_by_the_other_factors(self):
        # At size 10, y gives 20 and 20 where x gives 12 and 16.
        for chosen in ["size=10"], ["size=10", "scheduler=x"]:
            self.assertEqual(self.values(WORKED, *chosen, against="scheduler=y"), [40, 20])
        printed = self.analyse(ONE_FAILED, "--against=scheduler=x")
        self.assertIn("1 of 6 runs, which have no saving in rdi against x (%)", printed)
        self.assertIn("| 10 | -66.67 (n=1) |", printed)

    def test_a_reference_that_lacks_a_parameter_serves_all_its_levels(self):
        text = "scheduler,rho,seed,status,rdi\nfifo,,1,ok,-4\nws,0,1,ok,-5\nws,1,1,ok,2\n"
        self.assertEqual(self.values(text, against="scheduler=fifo"), [25, -150])


class OddDesigns(StatsTest):
    def test_an_empty_cell_costs_only_the_interaction(self):
        printed = self.analyse(WORKED.replace(",ok,20.0", ",ok,"))
        self.assertIn("2 of 12 runs, which have no rdi", printed)
        self.assertIn("scheduler × size is not in the model", printed)
        self.assertIn("| 10 | 14.00 ± 25.41 | – |", printed)
        self.assertIn("Tukey HSD for size", printed)

    def test_one_seed(self):
        self.assertIn("no runs to measure the error by", self.analyse(WORKED, "--where=seed=1"))

    def test_nothing_to_test(self):
        head = "k,seed,status,rdi\n"
        for rows, reason in (
            ("a,1,ok,0\na,2,ok,0\nb,1,ok,0\nb,2,ok,0\n", "the same in every run"),
            ("a,1,ok,1\na,2,ok,1\nb,1,ok,3\nb,2,ok,3\n", "explain every run exactly"),
            ("a,1,ok,1\na,2,ok,2\n", "no factor has two levels"),
            ("a,1,ok,1\nb,1,ok,2\n", "add seeds"),
        ):
            self.assertIn(reason, self.analyse(head + rows))

    def test_a_parameter_of_one_scheduler_joins_that_factor(self):
        printed = self.analyse(
            "scheduler,scheduler.rho,seed,status,rdi\n"
            "fifo,,1,ok,1\nfifo,,2,ok,2\nws,0,1,ok,3\nws,0,2,ok,5\nws,1,1,ok,7\nws,1,2,ok,7\n"
        )
        self.assertIn("| ws, scheduler.rho=1 | 7.000 ± 0.000 |", printed)
        self.assertIn("Tukey HSD for scheduler,", printed)


class Files(StatsTest):
    def test_a_file_saved_by_a_spreadsheet(self):
        clean = self.analyse(WORKED)
        head, *rows = WORKED.splitlines(keepends=True)
        for saved in (
            "\ufeff" + WORKED.replace("\n", "\r\n"),
            WORKED.replace(",", ";").replace(".", ","),
            WORKED.replace(",", "\t"),
            "My sweep,,,,,\n\n" + WORKED.replace("\n", ",,\n") + ",,,,,\n",
            head.replace("seed,status", "Seed, Status") + "".join(rows[:6][::-1] + rows[6:]),
        ):
            self.assertEqual(self.analyse(saved), clean)

    def test_faults_are_named(self):
        for text, options, phrase in (
            (WORKED.encode("utf-16"), [], "save it as 'CSV UTF-8'"),
            ("a,b\n1,2\n", [], "no line names the columns"),
            (WORKED.replace("12.0", '"1,200"'), [], "results.csv:4: rdi is '1,200'"),
            (WORKED + "y,20,2,ok,1,\n", [], "results.csv:14: an earlier row"),
            (WORKED + "Total,,,,192,\n", [], "results.csv:14: status is ''"),
            (WORKED.replace(",ok,", ",failed,"), [], "12 failed"),
            (WORKED.replace("seed,status", "status,seed"), [], "out of order"),
            (WORKED, ["-r", "size"], "is a factor"),
            (WORKED, ["-r", "rdii"], "did you mean 'rdi'"),
            (WORKED, ["--where", "size=7"], "choose from 5, 10, 20"),
            (WORKED, ["--against", "size"], "--against size: write FACTOR=LEVEL"),
            (WORKED, ["--against=size=5", "--where=size=5"], "0 chosen"),
            (WORKED, ["--over", "size"], "is a factor"),
            (WORKED, ["--rows=size", "--columns=size"], "twice"),
        ):
            self.assertIn(phrase, self.analyse(text, *options, status=2))

    def test_names_stay_text(self):
        text = WORKED.replace("x,", "_a|$\\bad{&%$,")
        self.assertIn(r"| \_a\|\$\\bad{\&%\$ |", self.analyse(text))
        self.assertIn(
            r"size & \_a\textbar{}\$\textbackslash{}bad\{\&\%\$ & y \\",
            self.analyse(text, "--format=latex"),
        )

    def test_the_script_writes_figures_and_replaces_them_only_by_force(self):
        text = WORKED.replace("x,", "$\\bad{$,").replace("size", "../size")
        self.write(text)
        command = [ROOT / "scripts" / "analyse", ".", "-o", "."]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual((self.folder / "tables.md").read_text(), done.stdout)
        for name in "residuals means-scheduler means-.._size interaction-scheduler-.._size".split():
            self.assertEqual((self.folder / f"{name}.pdf").read_bytes()[:4], b"%PDF")
            self.assertEqual((self.folder / f"{name}.png").read_bytes()[1:4], b"PNG")

        into = ["-o", str(self.folder), "--where=../size=5", "--where=seed=1", "--format=latex"]
        self.assertIn("--force", self.analyse(text, *into, status=2))
        self.analyse(text, *into, "--force")
        self.assertEqual(sorted(os.listdir(self.folder)), ["results.csv", "tables.tex"])
