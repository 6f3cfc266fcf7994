"""What the command-line tests share. Each test runs in an empty folder of its own."""

import contextlib
import csv
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("SLOTSIM", ROOT / "build" / "slotsim")
SANITIZED = b"__asan_init" in Path(PROGRAM).read_bytes()
SAMPLES = Path(os.environ["SLOTSIM_SAMPLES"]) if os.environ.get("SLOTSIM_SAMPLES") else None

needs_samples = unittest.skipUnless(SAMPLES, "SLOTSIM_SAMPLES does not name the public samples")


def sample_facts(kind):
    """The independently computed facts of one kind of sample, as {path: {key: text}}."""
    facts = {}
    with open(SAMPLES / "facts.tsv", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            if row["file"].startswith(kind + "/"):
                facts.setdefault(SAMPLES / row["file"], {})[row["key"]] = row["value"]
    return facts


def processes():
    """The id, state, parent and group of each."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent, group = path.read_bytes().rpartition(b")")[2].split()[:3]
            yield int(path.parent.name), state.decode(), int(parent), int(group)


def children(parent):
    return [pid for pid, _, its_parent, _ in processes() if its_parent == parent]


def heed_interruptions():
    """A shell or nohup may have told the tests to ignore them, which the program would obey."""
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


class CliTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def slotsim(self, *arguments, status=0, **options):
        """Runs the program and checks its exit status, unless that is None."""
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
            **options,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def launch(self, *arguments, **options):
        """Starts the program in a process group of its own, which the test's end kills."""
        process = subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            start_new_session=True,
            **{
                "stdout": subprocess.PIPE,
                "stderr": subprocess.PIPE,
                "text": True,
                "preexec_fn": heed_interruptions,
                **options,
            },
        )
        self.addCleanup(process.communicate)
        self.addCleanup(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))
        return process

    def until(self, condition, seconds=60):
        for _ in range(500 * seconds):
            if outcome := condition():
                return outcome
            time.sleep(0.002)
        self.fail("gave up waiting")

    def make_input(self, kind, preset, **parameters):
        """Writes platform.xml or workload.xml from a preset."""
        settings = [f"--set={key.replace('_', '-')}={value}" for key, value in parameters.items()]
        self.slotsim("generate", kind, preset, "-o", f"{kind}.xml", "--force", *settings)
        return self.folder / f"{kind}.xml"

    def json(self, *arguments):
        return json.loads(self.slotsim(*arguments, "--json").stdout)

    def refused(self, arguments, *phrases, status=2):
        """The command fails, prints no result, and says each of the phrases."""
        done = self.slotsim(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)

    def rows(self, name):
        with open(self.folder / name, newline="", encoding="utf-8") as stream:
            return list(csv.DictReader(stream))
