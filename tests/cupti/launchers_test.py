"""Records jobs through a real Slurm and a real Open MPI on this host, with a fake CUPTI.

The arguments are the command line and the fake CUPTI. A launcher that is not installed is skipped.
"""

import getpass
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

STREAMSCOPE, CUPTI = (sys.argv.pop(1) for _ in range(2))
PROGRAM = [sys.executable, "-B", str(Path(__file__).with_name("stacks_program.py")), CUPTI, "train"]
SKIPPED = 77


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Launched(unittest.TestCase):
    variables = {}

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, *command):
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | self.variables,
            capture_output=True,
            text=True,
            timeout=60,
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def script(self, name, *lines):
        path = self.folder / name
        path.write_text("\n".join(["#!/bin/sh", *lines, ""]), encoding="utf-8")
        path.chmod(0o755)
        return path

    def expect_two_ranks(self, trace="t.sstrace"):
        report = json.loads(self.run_here(STREAMSCOPE, "explain", trace, "--json"))
        self.assertEqual([each["rank"] for each in report["ranks"]], [0, 1])

    def record(self, *launcher):
        self.run_here(STREAMSCOPE, "record", "-o", "t.sstrace", "--", *launcher)
        self.expect_two_ranks()


@unittest.skipUnless(shutil.which("slurmctld"), "Slurm is not installed")
class Slurm(Launched):
    @classmethod
    def setUpClass(cls):
        state = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        host = socket.gethostname().partition(".")[0]
        settings = f"""
            ClusterName=test
            SlurmctldHost={host}(127.0.0.1)
            SlurmctldPort={free_port()}
            SlurmdPort={free_port()}
            SlurmUser={getpass.getuser()}
            SlurmdUser={getpass.getuser()}
            AuthType=auth/munge
            AuthInfo=socket={state}/munge.socket
            CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
            StateSaveLocation={state}
            SlurmdSpoolDir={state}
            SlurmctldPidFile={state}/controller.pid
            SlurmdPidFile={state}/node.pid
            SlurmdParameters=config_overrides
            ProctrackType=proctrack/pgid
            NodeName={host} NodeAddr=127.0.0.1 CPUs=4
            PartitionName=all Nodes=ALL Default=YES
        """
        (state / "slurm.conf").write_text(settings, encoding="utf-8")
        (state / "munge.key").touch(0o600)
        (state / "munge.key").write_bytes(os.urandom(128))
        cls.variables = {"SLURM_CONF": str(state / "slurm.conf")}
        files = [f"--{each}-file={state}/munge.{each}" for each in ("key", "pid", "log", "seed")]
        cls.start("munged", "--foreground", "--force", f"--socket={state}/munge.socket", *files)
        while not (state / "munge.socket").exists():
            time.sleep(0.05)
        cls.start("slurmctld", "-D")
        cls.start("slurmd", "-D")

    @classmethod
    def start(cls, *command):
        quiet = subprocess.DEVNULL
        daemon = subprocess.Popen(
            command, env=os.environ | cls.variables, stdout=quiet, stderr=quiet
        )
        cls.addClassCleanup(daemon.wait)
        cls.addClassCleanup(daemon.terminate)

    def test_srun(self):
        self.record("srun", "-n", "2", *PROGRAM)

    def test_srun_that_exports_nothing(self):
        self.record("srun", "-n", "2", "--export=NONE", *PROGRAM)

    def test_sbatch_is_waited_for(self):
        self.record("sbatch", "-n", "2", self.script("job.sh", shlex.join(["srun", *PROGRAM])))

    def test_record_within_a_batch_that_exports_nothing(self):
        command = [STREAMSCOPE, "record", "-o", "t.sstrace", "--", shutil.which("srun"), *PROGRAM]
        job = self.script("job.sh", "#SBATCH --export=NONE", shlex.join(command))
        self.run_here("sbatch", "--wait", "-n", "2", job)
        self.expect_two_ranks()

    def test_each_rank_records_itself(self):
        (self.folder / "traces").mkdir()
        self.run_here("srun", "-n", "2", STREAMSCOPE, "record", "-o", "traces", "--", *PROGRAM)
        self.expect_two_ranks("traces")


@unittest.skipUnless(shutil.which("ompi_info"), "Open MPI is not installed")
class OpenMpi(Launched):
    variables = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}

    def test_ranks_on_another_machine(self):
        # Like ssh, it starts its command with none of this environment.
        agent = self.script("agent", "shift", 'exec env -i PATH="$PATH" HOME="$HOME" sh -c "$*"')
        options = ["--mca", "plm_rsh_agent", agent, "--host", "127.0.0.2:2", "-np", "2"]
        self.record("mpirun", "--bind-to", "none", *options, *PROGRAM)


if __name__ == "__main__":
    outcome = unittest.main(exit=False).result
    if not outcome.wasSuccessful():
        sys.exit(1)
    sys.exit(SKIPPED if len(outcome.skipped) == outcome.testsRun else 0)
