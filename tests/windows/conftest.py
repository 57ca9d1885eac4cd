"""Has the shared command-line tests send Ctrl-C in Wine's way too."""

import signal
import subprocess

import wine

send_to_process = subprocess.Popen.send_signal


def send_signal(process, number):
    if number == signal.SIGINT:
        wine.interrupt(process.pid)
    else:
        send_to_process(process, number)


subprocess.Popen.send_signal = send_signal
