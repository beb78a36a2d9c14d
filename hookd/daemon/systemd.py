"""The sd_notify protocol, by which systemd learns that the daemon is ready and still working."""

import os
import socket
from contextlib import suppress


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            # A socket that nobody reads fills up, and must not stall the daemon.
            channel.setblocking(False)
            channel.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)


def ping_interval() -> float:
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    return (int(microseconds) / 3e6 if microseconds.isdecimal() else 0) or float("inf")
