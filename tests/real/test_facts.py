"""What hookd assumes about the harnesses, observed."""

from tests.real.model import Shell


def test_a_headless_run_makes_the_scripted_call_and_prints_the_reply(program, model):
    model.script(Shell("echo marco"), "Polo.")
    arguments = ["--yolo"] if program.name == "gemini" else []
    assert "Polo." in program.run("Play a game", *arguments).stdout
    assert "Play a game" in model.requests[0].text
    assert "marco" in model.requests[1].tool_outputs[0]


def test_an_interactive_session_takes_one_prompt_after_another(program):
    with program.session() as session:
        session.say("First things first")
        [request] = session.say("And then the rest")
    assert "First things first" in request.text
