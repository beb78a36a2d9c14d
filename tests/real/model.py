"""A scripted model on loopback that speaks the Anthropic, OpenAI and Gemini wire formats."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = "Done."


@dataclass
class Shell:
    """A reply that runs a command through the harness's own shell tool."""

    command: str


@dataclass
class Tool:
    """A reply that calls any tool by the harness's name for it. Text is a free-form input."""

    name: str
    arguments: dict | str


def strings_in(document):
    if isinstance(document, str):
        yield document
    elif isinstance(document, dict):
        yield from strings_in(list(document.values()))
    elif isinstance(document, list):
        for item in document:
            yield from strings_in(item)


@dataclass
class Request:
    """What the model was sent for one step of the agent's loop."""

    harness: str
    body: dict
    conversation: list

    @property
    def text(self):
        """Every string in the request: system prompt, tools and conversation."""
        return "\n".join(strings_in(self.body))

    @property
    def tool_outputs(self):
        """What each tool call so far returned, oldest first."""
        parts = [
            part
            for item in self.conversation
            for part in (item, *item.get("parts", ()), *item.get("content", ()))
            if isinstance(part, dict)
        ]
        return [
            "\n".join(strings_in(part))
            for part in parts
            if "functionResponse" in part
            or part.get("type", "").endswith(("tool_result", "call_output"))
        ]


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:20]}"


def _events(*events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _anthropic(reply, request):
    if isinstance(reply, Shell):
        reply = Tool("Bash", {"command": reply.command})
    if isinstance(reply, Tool):
        block = {"type": "tool_use", "id": _new_id("toolu"), "name": reply.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    usage = {"input_tokens": 50, "output_tokens": 5}
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "usage": usage}
    stop = {"stop_reason": "tool_use" if isinstance(reply, Tool) else "end_turn"}
    return _events(
        {
            "type": "message_start",
            "message": message | {"model": request.body["model"], "content": []},
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    )


def _openai(reply, _request):
    if isinstance(reply, Shell):
        reply = Tool("exec_command", {"cmd": reply.command, "yield_time_ms": 30_000})
    if isinstance(reply, Tool):
        namespace, _, name = reply.name.rpartition(".")
        item = {"call_id": _new_id("call"), "name": name, "namespace": namespace or None}
        if isinstance(reply.arguments, str):
            item |= {"type": "custom_tool_call", "input": reply.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(reply.arguments)}
    else:
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content}
    response = {"id": _new_id("resp")}
    usage = {"input_tokens": 50, "output_tokens": 5, "total_tokens": 55}
    return _events(
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response | {"usage": usage}},
    )


def _gemini_document(reply):
    if isinstance(reply, Shell):
        reply = Tool("run_shell_command", {"command": reply.command})
    if isinstance(reply, Tool):
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    else:
        part = {"text": reply}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    # Gemini CLI keeps a compression only if it comes out below the reported size.
    usage = {"promptTokenCount": 50_000, "candidatesTokenCount": 5, "totalTokenCount": 50_005}
    return json.dumps({"candidates": [candidate], "usageMetadata": usage})


def _gemini(reply, _request):
    return f"data: {_gemini_document(reply)}\n\n"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        endpoint = self.path.partition("?")[0].replace(":", "/").rpartition("/")[2]
        if endpoint == "messages":
            self._stream(Request("claude", body, body["messages"]), _anthropic, body.get("tools"))
        elif endpoint == "responses":
            structured = (body.get("text") or {}).get("format")
            self._stream(Request("codex", body, body["input"]), _openai, not structured)
        elif endpoint == "streamGenerateContent":
            self._stream(Request("gemini", body, body["contents"]), _gemini, body.get("tools"))
        elif endpoint == "generateContent":
            wants_json = "json" in json.dumps(body.get("generationConfig"))
            self._send("application/json", _gemini_document("{}" if wants_json else "A summary."))
        else:
            self.send_error(404)

    def _stream(self, request, encode, from_the_agent):
        """Side calls, such as the one for a title, get a stock reply and are not recorded."""
        reply = self.server.answer(request) if from_the_agent else '{"title": "A session"}'
        self._send("text/event-stream", encode(reply, request))

    def _send(self, content_type, text):
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


class MockModel(ThreadingHTTPServer):
    """Set `reply` to a function from a Request to text, Shell or Tool, or call `script`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.script()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def script(self, *replies):
        """Give these replies in order, then "Done.". Each may be a function of the request."""
        waiting = iter(replies)

        def reply(request):
            step = next(waiting, DONE)
            return step(request) if callable(step) else step

        self.reply = reply

    def answer(self, request):
        self.requests.append(request)
        return self.reply(request)
