"""Sends Ctrl-C as Wine's own server does."""

import ctypes
import signal
from pathlib import Path

from faulty import wait_until


def interrupt(pid):
    """Wine crashes if the signal reaches a thread of the host's PoCL, so it goes to the first.
    It can also hang if that one is at work in PoCL, so the signal waits until it is idle."""
    state = Path(f"/proc/{pid}/task/{pid}/stat")
    send_to_thread = ctypes.CDLL(None).tgkill
    wait_until(lambda: state.read_text().rpartition(")")[2].split()[0] not in "RD")
    send_to_thread(pid, pid, signal.SIGINT)
