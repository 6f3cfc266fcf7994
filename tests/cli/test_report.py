"""slotsim report: what the page says and does in a browser, and what the command refuses."""

import base64
import csv
import json
import re
import resource
from xml.sax.saxutils import quoteattr

from browser import CONTROL, SHIFT, BrowserTest
from harness import ROOT, CliTest

SITES = ["-p", ROOT / "platforms/three-sites.xml", "-w", ROOT / "workloads/analytics.xml"]
CHARTS = ["gantt", "slots", "power", "workflows", "delays", "jobs", "links", "sites"]
TASK_HEADER = (
    "workflow,job,phase,task,attempt,host,slot,start_s,input_end_s,compute_end_s,end_s,outcome,"
    "locality\n"
)

# A diamond submitted at 2 s: a, then b and c, then d, which waits for b and ends at 60 s.
DIAMOND = {
    "summary.json": '{"scheduler": "fifo", "model": "fast", "seed": 1, "makespan_s": 60}',
    "workflows.csv": "workflow,submit_s,deadline_s,end_s,tardiness_s\nw,2,50,60,10\n",
    "jobs.csv": "workflow,job,ready_s,end_s\nw,a,2,30\nw,c,30,35\nw,b,30,45\nw,d,45,60\n",
    "tasks.csv": TASK_HEADER
    + "w,a,map,0,0,h,0,2,3,4,5,done,node\n"
    + "w,a,map,1,0,h,0,5,7,14,15,done,rack\n"
    + "w,a,reduce,0,0,h,1,6,19,27,30,done,\n"
    + "w,c,map,0,0,h,1,30,31,34,35,done,node\n"
    + "w,b,map,0,0,h,0,31,35,44,45,done,node\n"
    + "w,b,map,0,1,h,1,40,45,45,45,killed,remote\n"
    + "w,d,map,0,0,h,0,45,46,48,48,done,node\n"
    + "w,d,reduce,0,0,h,1,53,55,58,60,done,\n",
}


class ReportTest(CliTest):
    def write_diamond(self, **changes):
        (self.folder / "out").mkdir(exist_ok=True)
        for name, content in DIAMOND.items():
            self.write(f"out/{name}", changes.get(name.split(".")[0], content))

    def data(self):
        page = (self.folder / "out/report.html").read_text()
        return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


class CommandTest(ReportTest):
    def test_it_replaces_its_report_with_the_same_bytes(self):
        self.write_diamond()
        self.assertEqual(self.slotsim("report", "out").stdout, "out/report.html\n")
        first = (self.folder / "out/report.html").read_bytes()
        self.write("out/report.html", "stale")
        self.slotsim("report", "out")
        self.assertEqual((self.folder / "out/report.html").read_bytes(), first)

    def test_a_failed_write_leaves_the_earlier_report(self):
        self.write_diamond()
        self.write("out/report.html", "earlier")
        done = self.slotsim(
            "report",
            "out",
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
        self.assertIn("cannot write out/report.html", done.stderr)
        left = {path.name for path in (self.folder / "out").iterdir()}
        self.assertEqual(left, {*DIAMOND, "report.html"})
        self.assertEqual((self.folder / "out/report.html").read_text(), "earlier")

    def test_bad_files_are_refused_with_their_line(self):
        self.refused(["report", "out"], "out/summary.json", "slotsim run -o")
        tasks = DIAMOND["tasks.csv"]
        for changes, phrase in [
            ({"summary": "{\n,"}, "summary.json:2:"),
            ({"summary": "[]"}, "a summary for each scheduler"),
            ({"summary": "{}"}, "lacks its scheduler"),
            ({"summary": f"[{DIAMOND['summary.json']}]"}, "cannot read out/compare.csv"),
            ({"workflows": ""}, "workflows.csv:1: the file has no header"),
            ({"jobs": "workflow,job\n"}, "jobs.csv:1: the header lacks 'ready_s'"),
            ({"jobs": 'workflow,job,ready_s,end_s\nw,"a\nb",1,2\nx,a,1,2\n'}, "jobs.csv:4: work"),
            ({"tasks": tasks + "w,d,map"}, "tasks.csv:10: the row has 3 fields"),
            ({"tasks": tasks + '"w'}, "tasks.csv:10: a quote"),
            ({"tasks": tasks.replace(",53,", ",nan,")}, "tasks.csv:9: start_s is 'nan'"),
            ({"tasks": tasks.replace(",53,", ",56,")}, "tasks.csv:9: the times decrease"),
            ({"tasks": tasks.replace("w,c,", "w,e,")}, "tasks.csv:5: job 'e'"),
            ({"tasks": tasks.replace("killed", "lost")}, "tasks.csv:7: 'lost' is no outcome"),
        ]:
            with self.subTest(phrase):
                self.write_diamond(**changes)
                self.refused(["report", "out"], phrase, "run the simulation again")
                self.assertFalse((self.folder / "out/report.html").exists())

    def test_the_delay_follows_the_critical_chain(self):
        self.write_diamond()
        self.slotsim("report", "out")
        [workflow] = self.data()["schedulers"][0]["run"]["workflows"]
        # Waiting, reading, shuffling, computing, writing. a's reduce shuffles from 6 s, but holds
        # the job up only from 15 s, when the last map ends. d's reduce waits from 48 s to 53 s.
        chain = [["d", [5, 1, 2, 5, 2]], ["b", [1, 4, 0, 9, 1]], ["a", [3, 2, 4, 15, 4]]]
        self.assertEqual(workflow["chain"], chain)
        self.assertEqual(workflow["delay"], [9, 7, 6, 29, 7])


class PageTest(BrowserTest, ReportTest):
    def shown(self):
        return self.browser.evaluate(
            "[...document.querySelectorAll('section:not([hidden])')].map(each => each.id)"
        )

    def text(self, selector):
        return self.browser.texts(selector)[0]

    def point(self, across, down, chart=0):
        """A place in the first part of a chart that answers to hovering, in shares of its size."""
        return self.browser.evaluate(
            f"""{{
              const {{canvas, regions: [{{box}}]}} = Chart.all[{chart}];
              canvas.scrollIntoView({{block: "nearest"}});
              const {{left, top}} = canvas.getBoundingClientRect();
              ({{x: left + box.x + {across} * box.w, y: top + box.y + {down} * box.h}})
            }}"""
        )

    def hover(self, *place):
        self.browser.mouse("Moved", self.point(*place))
        return "".join(self.browser.texts("#tooltip:not([hidden])"))

    def press(self, section, label):
        buttons = f"[...document.querySelectorAll('#{section} button')]"
        self.browser.evaluate(f"{buttons}.find(each => each.textContent === '{label}').click()")
        self.browser.settle()

    def sight(self):
        return [round(float(each)) for each in re.findall(r"[\d.]+", self.text("#range"))]

    def test_a_comparison_opens_on_its_winner_and_has_every_chart(self):
        runs = self.json("compare", *SITES, "-s", "fifo", "-s", "heft", "--seeds", 2, "-o", "out")
        self.open()
        fifo, heft = (sum(run["profit"] for run in runs[at:][:2]) / 2 for at in (0, 2))
        headline = f"heft wins, with {heft - fifo:.4g} more profit than fifo"
        self.assertEqual(self.text("h1"), headline)
        self.assertEqual(self.shown(), [*CHARTS[:6], "groups", *CHARTS[6:]])
        for chart, name in enumerate(CHARTS):
            self.assertTrue(self.hover(0.1, 0.5, chart), name)
        self.browser.evaluate(
            """{
              const choice = document.querySelector("select");
              choice.selectedIndex = 1;
              choice.dispatchEvent(new Event("change"));
            }"""
        )

    def test_work_that_vanished_is_told(self):
        self.slotsim("run", *SITES, "-o", "out")
        path = self.folder / "out/summary.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), "vanished_work_ratio": 0.25}))
        self.open()
        self.assertIn("fifo left out 25% of the work", self.text(".failure"))

    def test_the_verdict(self):
        def headline(**schedulers):
            """Each scheduler has (profit, on-time share, mean job time) for seeds 2 and up."""
            summaries = []
            for name, seeds in schedulers.items():
                run = {"scheduler": name, "model": "fast"}
                summaries.append({**run, "seed": 1, "error": "stalled"})
                for seed, figures in enumerate(seeds, 2):
                    named = dict(zip(["profit", "on_time_ratio", "mean_job_time_s"], figures))
                    outcome = {"makespan_s": 1, **named} if figures else {"error": "stalled"}
                    summaries.append({**run, "seed": seed, **outcome})
            self.write_diamond(summary=json.dumps(summaries))
            self.write("out/compare.csv", "scheduler,figure,mean,ci95,difference,difference_ci95\n")
            self.open()
            return self.text("h1")

        self.assertIn("b wins, with 2 more profit", headline(a=[(1, 1, 1)], b=[(3, 0, 9)]))
        self.assertIn("a failed in 1 of 2 runs: stalled", self.text(".failure"))
        self.assertIn("b wins, with 50 perc", headline(a=[(None, 0.5, 1)], b=[(None, 1, 9)]))
        self.assertIn("a wins, with a mean job time 8 s", headline(a=[(0, 1, 1)], b=[(0, 1, 9)]))
        self.assertEqual("a and b tie", headline(a=[(1, 1, 1)], b=[(1, 1, 1)]))
        self.assertEqual("Only b finished", headline(a=[()], b=[(1, 1, 1)]))
        self.assertEqual("No scheduler finished", headline(a=[], b=[]))
        # Leads of 1 and 3 have a mean of 2 and a standard error of 1; t(0.975, 1) is 12.71.
        self.assertIn("No clear winner: b leads", headline(a=[(1,), (1,)], b=[(2,), (4,)]))
        self.assertIn("within its 95% interval of ±12.71", self.text("#margin"))

    def test_hover_and_zoom(self):
        self.write_diamond()
        self.open()
        self.assertEqual(self.shown(), ["gantt", "slots", "workflows", "delays", "jobs"])
        row = ["w", "fifo", "10.00 s", "9.00 s", "7.00 s", "6.00 s", "29.00 s", "7.00 s"]
        self.assertEqual(self.browser.texts("#delays td"), [*row, "a → b → d"])
        self.assertEqual(
            self.hover(10 / 60, 0.25),
            "w / a: map 1\nh, slot 0\n5 s to 15 s\nReading: 2 s\nComputing: 7 s\nWriting: 1 s\n"
            "Attempt 0, done, rack-local",
        )
        self.assertIn("Attempt 1, killed", self.hover(42 / 60, 0.75))
        self.assertIn("Idle", self.hover(50 / 60, 0.75))

        self.browser.drag(self.point(0.5, 0.6), self.point(0.75, 0.9))
        self.assertEqual(self.sight(), [30, 45, 1])
        self.assertIn("w / c: map 0", self.hover(0.1, 0.25))
        self.browser.drag(self.point(0.2, 0.5), self.point(0.4, 0.5), SHIFT)
        self.assertEqual(self.sight(), [27, 42, 1])
        self.press("gantt", "Reset")
        self.assertEqual(self.sight(), [0, 60, 2])
        self.press("gantt", "Zoom in")
        self.assertEqual(self.sight(), [15, 45, 2])
        self.browser.mouse("Wheel", self.point(0.5, 0.5), deltaX=0, deltaY=-100, modifiers=CONTROL)
        self.assertEqual(self.sight(), [21, 39, 2])

    def test_map_slots_come_before_reduce_slots(self):
        self.write_diamond()
        hosts = "host,rack,site,map_slots,reduce_slots,containers\nh,r,s,1,1,0\ni,r,s,1,1,0\n"
        self.write("out/hosts.csv", hosts)
        self.open()
        for row, slot in enumerate(["h, slot 0", "i, slot 0", "h, slot 1", "i, slot 1"]):
            self.assertIn(f"{slot} · r · s", self.hover(0.2, (row + 0.5) / 4))

    def test_a_chart_saves_as_an_image(self):
        self.write_diamond()
        self.open()
        self.browser.evaluate(
            "HTMLAnchorElement.prototype.click = function () {"
            "  window.saved = [this.download, this.href];"
            "}"
        )
        self.press("delays", "Save image")
        name, address = self.browser.evaluate("saved")
        self.assertEqual(name, "delays.png")
        self.assertEqual(base64.b64decode(address.split(",")[1])[:4], b"\x89PNG")

    def test_awkward_names_stay_text(self):
        names = ['a "b", c', "two\nlines", "</script><img src=x>", "<!--<script>", "=1+1", "数据 ж"]
        names += ["@DATA@", "__proto__"]
        workflows = "".join(
            f'<workflow id={quoteattr(name)} deadline="1s"><job id={quoteattr(name)}>'
            '<map tasks="1" work="50Gf"/></job></workflow>'
            for name in names
        )
        self.write("w.xml", f'<workload version="1">{workflows}</workload>')
        self.slotsim("run", "-p", ROOT / "platforms/one-rack.xml", "-w", "w.xml", "-o", "out")
        self.open()
        self.assertCountEqual(self.browser.texts("#delays td:first-child"), names)
        self.assertCountEqual(self.browser.texts("#delays td:last-child"), names)
        self.assertEqual(self.browser.texts("img"), [])

    def test_too_many_tasks_are_averaged(self):
        # The page's room is shared, so with many schedulers a few tasks are too many.
        summary = json.loads(DIAMOND["summary.json"])
        failed = [{"scheduler": "other", "model": "fast", "seed": 1, "error": "stalled"}] * 99
        self.write_diamond(tasks=TASK_HEADER)
        with open(self.folder / "out/tasks.csv", "a", newline="") as stream:
            for task in range(12000):
                start, slot = task // 240 * 1.2, task % 240
                times = [f"{time:.1f}" for time in (start, start, start + 1.2, start + 1.2)]
                row = ["w", "a", "map", task, 0, f"h{slot // 10}", slot % 10, *times, "done", ""]
                csv.writer(stream).writerow(row)
        (self.folder / "out").rename(self.folder / "1")
        (self.folder / "out/runs").mkdir(parents=True)
        (self.folder / "1").rename(self.folder / "out/runs/1")
        self.write("out/summary.json", json.dumps([summary, *failed]))
        self.write("out/compare.csv", "scheduler,figure,mean,ci95,difference,difference_ci95\n")
        self.open()
        self.assertIn("average of 20 slots over 0.06 s", self.text("#gantt .note"))
        self.assertRegex(self.hover(0.5, 0.02), r"^20 slots of h0 to h1\n.*\nComputing: 100%$")
