import json
from hashlib import sha256

import pytest

from tests.world import PNPM


@pytest.mark.parametrize("is_checkout_known", [True, False])
def test_an_old_gemini_session_joins_the_checkout_that_has_its_hash(world, is_checkout_known):
    digest = sha256(str(world.repo).encode()).hexdigest()
    messages = [{"id": text, "type": "user", "content": text} for text in ("Hi", PNPM)]
    chats = world.transcripts / digest / "chats"
    chats.mkdir(parents=True)
    document = {"sessionId": "old", "projectHash": digest, "messages": messages}
    (chats / "session.json").write_text(json.dumps(document, indent=2))
    if is_checkout_known:
        world.work("before", "Hello")
    world.scan()
    world.work("after", "Hello")
    assert {each["project"] for each in world.json("sessions", "--all")} == {world.project}
    assert "pnpm" in world.told()
