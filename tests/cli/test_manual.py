"""The manual's links lead somewhere, and its commands work.

Each page's `sh` blocks run in order, in an empty folder that sees the repository's examples. What
would install something or take long is only checked:

- a sweep is a dry run;
- in a block that reads $SLOTSIM_SAMPLES or times something, slotsim only parses its options;
- a script must exist, and sudo, cmake and vite do nothing.

A `console` block is a command and its output, whose lines must begin as shown.
"""

import json
import os
import re
import subprocess

from harness import PROGRAM, ROOT, CliTest

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
NEED_INSTALLING = {"library.md", "plugins.md"}  # tests/installed follows these
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)
SLOTSIM = """#!/bin/sh
[ "$1" = sweep ] && set -- "$@" --dry-run
exec "$SLOTSIM" "$@" $ONLY_PARSE
"""
NOTHING = "#!/bin/sh\n"


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target.partition("#") for target in targets if "://" not in target]


class Links(CliTest):
    def test_every_link_resolves(self):
        broken = []
        for page in PAGES:
            for path, _, anchor in links(page):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.name}: {path}#{anchor}")
        self.assertFalse(broken, "\n".join(broken))

    def test_the_readme_leads_to_every_page(self):
        linked = {ROOT / path for path, _, _ in links(PAGES[0])}
        self.assertEqual({page.name for page in PAGES[2:] if page not in linked}, set())


class Reference(CliTest):
    def test_every_file_figure_and_column_of_a_result_is_defined(self):
        files = "-p", ROOT / "platforms/one-rack.xml", "-w", ROOT / "workloads/sort.xml"
        names = set(self.json("run", *files, "-o", "out"))
        names.update(json.loads((self.folder / "out/manifest.json").read_text()))
        for path in (self.folder / "out").iterdir():
            names.add(path.name)
            if path.suffix == ".csv":
                names.update(path.read_text().partition("\n")[0].split(","))
        defined = re.findall(r"`([\w.]+)`", (ROOT / "docs/results.md").read_text())
        self.assertEqual(names - set(defined), set())

    def test_the_man_page_has_every_command_and_option(self):
        page = (ROOT / "packaging/slotsim.1").read_text().replace("\\-", "-")
        for command in re.findall(r"^  (\w+)", self.slotsim("--help").stdout, re.M):
            self.assertRegex(page, rf'\.TP\n\.B\w* "?{command} ')
            help_text = self.slotsim(command, "--help").stdout
            for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_text, re.M):
                self.assertTrue(re.search(rf"{option}(?![\w-])", page), option)


class Commands(CliTest):
    def lay_out(self, folder):
        programs = {"build/slotsim": SLOTSIM}
        programs.update({f"build/{tool}": NOTHING for tool in ("sudo", "cmake", "vite")})
        for script in (ROOT / "scripts").iterdir():
            if os.access(script, os.X_OK):
                programs[f"scripts/{script.name}"] = NOTHING
        for name, text in programs.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
            (folder / name).chmod(0o755)
        for name in "platforms", "deployments", "workloads", "analysis", "examples", "docs":
            (folder / name).symlink_to(ROOT / name)

    def shell(self, script, folder):
        environment = {
            **os.environ,
            "PATH": f"{folder}/build:{os.environ['PATH']}",
            "SLOTSIM": str(PROGRAM),
            "SLOTSIM_SAMPLES": "samples",
            "ONLY_PARSE": "--help" if re.search(r"SLOTSIM_SAMPLES|\btime ", script) else "",
        }
        bash = ["bash", "-eo", "pipefail", "-c", script]
        done = subprocess.run(
            bash, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
        )
        self.assertEqual(done.returncode, 0, f"\n{script}{done.stderr}")
        return done.stdout

    def check_transcript(self, transcript, folder):
        """The figures of a congested run may differ from one machine's library to another's."""
        command, shown = re.split(r"(?<!\\)\n", transcript.removeprefix("$ "), maxsplit=1)
        outputs = self.shell(command, folder), shown
        self.assertEqual(*(re.findall(r"^ {0,2}\S+", output, re.M) for output in outputs))

    def test_every_page(self):
        for page in PAGES:
            if page.name in NEED_INSTALLING:
                continue
            with self.subTest(page.name):
                folder = self.folder / page.name
                self.lay_out(folder)
                for language, text in BLOCK.findall(page.read_text()):
                    if language == "sh":
                        self.shell(text, folder)
                    elif language == "console":
                        self.check_transcript(text, folder)
