import time

import pytest


@pytest.fixture
def stay_awake(clock, monkeypatch):
    """Lets time pass on both clocks. `clock.advance` alone is sleep, or a clock that was set."""

    def advance(seconds):
        clock.advance(seconds)
        monkeypatch.setattr(time, "monotonic", lambda before=time.monotonic: before() + seconds)

    return advance
