import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["OMP_NUM_THREADS"] = "1"  # spinning threads make a busy machine crawl
# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of real treebanks and reference results, which is not part of the repository."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the treebanks and reference results in ../shared")
    return folder


@pytest.fixture(scope="session")
def sample_data():
    return ROOT / "sample_data"


@pytest.fixture(scope="session")
def nfc():
    """Run the real command line. The exit status must be `status`, and there must be no traceback."""

    def run(*arguments, stdin="", status=0, env=None, cwd=None):
        done = subprocess.run(
            [sys.executable, "-m", "nfc_cli", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            env=os.environ | (env or {}),
            cwd=cwd,
            timeout=600,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    from tiny_models import write_encoder

    return write_encoder(tmp_path_factory.mktemp("encoder"))
