from tests.faults.killing import kill_at_random, kill_ingest_at_each_step


def test_a_kill_at_any_step_of_ingest_loses_nothing_and_counts_nothing_twice(rig):
    assert kill_ingest_at_each_step(rig) > 30


def test_random_kills_under_a_stream_of_events_change_no_result(rig):
    events, _ = kill_at_random(rig, kills=3)
    assert events >= 4
