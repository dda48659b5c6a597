import signal
from pathlib import Path

import matplotlib
import pytest

matplotlib.use("Agg")
# A shell's background jobs ignore Ctrl-C, and its test would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and sample inputs that sits beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the public data folder ../shared is absent")
    return SHARED
