"""A scripted model that speaks four APIs: Anthropic's Messages, OpenAI's Responses and Chat Completions, and Gemini's.

usage: mock_model.py SCRIPT REQUESTS COMMAND...

It listens on loopback for as long as COMMAND runs. SCRIPT is a JSON list of steps, each {"text": ...} or
{"tool": END_OF_NAME, "args": {...}}. A request that offers tools is answered with the next step. Any other, such as one
for a conversation's title, gets "OK.", as does each after the last step. In a step, "$CAPTURE" stands for the id that
pu's hook last gave the model. The requests that offered tools are written to REQUESTS, one JSON object to a line.
"""

import itertools
import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8099  # Each run has a network of its own, so the port is always free.
URL = f"http://127.0.0.1:{PORT}"

_SCHEMA_KEYS = {"input_schema", "parameters", "parametersJsonSchema", "format"}
_LAST_STEP = {"text": "OK."}
_USAGE = {"input_tokens": 10, "output_tokens": 5}
_numbers = itertools.count(1)


def offered_tools(node):
    """The name of each tool, wherever in a request it is declared."""
    if isinstance(node, dict) and "name" in node and _SCHEMA_KEYS.intersection(node):
        yield node["name"]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from offered_tools(child)


def _new_id(prefix):
    return f"{prefix}_{next(_numbers)}"


def _anthropic(step, request):
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": request["model"], "usage": _USAGE}
    if not request.get("stream"):
        return message | {"content": [{"type": "text", **_LAST_STEP}], "stop_reason": "end_turn"}
    if "tool" in step:
        block = {"type": "tool_use", "id": _new_id("toolu"), "name": step["tool"], "input": {}}
        delta, stop_reason = {"type": "input_json_delta", "partial_json": json.dumps(step["args"])}, "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta, stop_reason = {"type": "text_delta", "text": step["text"]}, "end_turn"
    return [
        {"type": "message_start", "message": message | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": _USAGE},
        {"type": "message_stop"},
    ]


def _responses(step, request):
    if "tool" in step:
        # Codex's models call a server's tools from JavaScript.
        program = (
            f"const tool = ALL_TOOLS.find(({{name}}) => name.endsWith({json.dumps(step['tool'])}));"
            f"text(await tools[tool.name]({json.dumps(step['args'])}));"
        )
        item = {"type": "custom_tool_call", "namespace": "functions", "name": "exec", "input": program}
        item["call_id"] = _new_id("call")
    else:
        content = [{"type": "output_text", "text": step["text"]}]
        item = {"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content}
    response = {"id": _new_id("resp")}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response | {"usage": _USAGE | {"total_tokens": 15}}},
    ]


def _chat_completions(step, request):
    if "tool" in step:
        function = {"name": step["tool"], "arguments": json.dumps(step["args"])}
        call = {"index": 0, "id": _new_id("call"), "type": "function", "function": function}
        delta, finish_reason = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, finish_reason = {"content": step["text"]}, "stop"
    chunk = {"id": _new_id("chat"), "object": "chat.completion.chunk", "created": 1, "model": request["model"]}
    return [
        chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]},
        "[DONE]",
    ]


def _gemini(step, request):
    part = {"functionCall": {"name": step["tool"], "args": step["args"]}} if "tool" in step else {"text": step["text"]}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return {"candidates": [candidate], "usageMetadata": {"totalTokenCount": 15}}


# By how the path ends. Each gives a list of events to stream, or one JSON object.
_APIS = {
    "/messages": _anthropic,
    "/responses": _responses,
    "/chat/completions": _chat_completions,
    ":generateContent": _gemini,
    ":streamGenerateContent": lambda step, request: [_gemini(step, request)],
}


def _server_sent_event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class _Model(ThreadingHTTPServer):
    def __init__(self, steps, log):
        super().__init__(("127.0.0.1", PORT), _Handler)
        self._steps, self._log = iter(steps), log

    def next_step(self, request):
        tools = list(offered_tools(request))
        if not tools:
            return _LAST_STEP
        line = json.dumps(request)
        print(line, file=self._log, flush=True)
        captures = re.findall(r"as capture ([0-9a-f]+)", line) or ["none"]
        step = json.loads(json.dumps(next(self._steps, _LAST_STEP)).replace("$CAPTURE", captures[-1]))
        if "tool" in step:  # Each client puts a prefix of its own before a server's tools.
            step["tool"] = next((name for name in tools if name.endswith(step["tool"])), step["tool"])
        return step


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        api = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
        if api is None:
            self.send_error(404)
            return
        request = json.loads(body)
        answer = api(self.server.next_step(request), request)
        is_stream = isinstance(answer, list)
        data = ("".join(map(_server_sent_event, answer)) if is_stream else json.dumps(answer)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def main(script, requests, *command):
    with open(requests, "w", encoding="utf-8") as log:
        model = _Model(json.loads(Path(script).read_bytes()), log)
        threading.Thread(target=model.serve_forever, daemon=True).start()
        return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
