"""Sends Ctrl-C as Wine's own server does, for the shared command-line tests too."""

import ctypes
import signal
import subprocess
import time
from pathlib import Path

send_to_process = subprocess.Popen.send_signal


def wait_until_idle(pid):
    """Wine can hang if the signal comes while that thread works in the host's PoCL."""
    state = Path(f"/proc/{pid}/task/{pid}/stat")
    deadline = time.monotonic() + 60
    while state.read_text().rpartition(")")[2].split()[0] in "RD" and time.monotonic() < deadline:
        time.sleep(0.002)


def send_signal(process, number):
    """Wine crashes if the signal reaches a thread of the host's PoCL, so it goes to the first."""
    if number == signal.SIGINT:
        send_to_thread = ctypes.CDLL(None).tgkill
        wait_until_idle(process.pid)
        send_to_thread(process.pid, process.pid, number)
    else:
        send_to_process(process, number)


subprocess.Popen.send_signal = send_signal
