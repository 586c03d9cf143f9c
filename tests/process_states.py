"""Waiting for the processes that a test started."""

import time

import psutil

PATIENCE = 600  # seconds; only a hang should ever reach it


def wait_until(condition):
    """Wait for something that is sure to happen, and give the condition's value."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
