"""MCP over stdio: JSON-RPC lines, in the stateless revision and in those that open with a handshake.

Requests are served one at a time, in order. A call that waits for the person's answer holds up no other.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

from pu import __version__
from pu.agent.mcp import tool_list

if TYPE_CHECKING:
    from pu.agent.mcp.elicitation import Dialog
    from pu.agent.mcp.tools import Outcome, Tools

JsonObject = dict[str, Any]
RequestId = str | int
ToolCall = tuple[str, JsonObject]  # A tool's name and its arguments.

# The revisions of the protocol. They are dates, so they can be compared as strings.
STATELESS = "2026-07-28"
HANDSHAKE_REVISIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")  # Newest first.
_ALL_REVISIONS = (STATELESS, *HANDSHAKE_REVISIONS)
_BATCH_REVISION = "2025-03-26"  # The only one that has batches.
_FIRST_FORM_REVISION = "2025-06-18"  # The first that has elicitation. Its requests have no `mode`.
_FIRST_OPTIONAL_ID_REVISION = "2025-11-25"  # The first in which an error may have no id.

FRAME_BYTES = 48 << 20  # The largest text capture still fits when every character is sent as an escape.
_SKIP_BYTES = 1 << 20  # How much of a larger frame is read and discarded at a time.

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNKNOWN_VERSION = -32022

_META = "io.modelcontextprotocol/"
_SERVER_INFO = {"name": "pu", "version": __version__}
_CAPABILITIES = {"capabilities": {"tools": {}}, "instructions": tool_list.INSTRUCTIONS}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}
_INPUT_NAME = "change"  # The key of the form in a stateless call's inputRequests and inputResponses.
_MAX_OPEN_DIALOGS = 1000  # Beyond this a dialog is dropped, and its proposals go on waiting.


class RpcError(Exception):
    """A request that gets a JSON-RPC error, as opposed to a tool's result that says what failed."""

    def __init__(self, code: int, message: str, **data: object) -> None:
        super().__init__(message)
        self.body: JsonObject = {"code": code, "message": message}
        if data:
            self.body["data"] = data


def frames(stream: BinaryIO) -> Iterator[bytes | None]:
    """Each line that is not blank; None for one over the limit, which is passed over without being held."""
    while line := stream.readline(FRAME_BYTES + 1):
        if len(line) > FRAME_BYTES and not line.endswith(b"\n"):
            yield None  # Reported before the rest is skipped, since the line may never end.
            while line and not line.endswith(b"\n"):
                line = stream.readline(_SKIP_BYTES)
        elif not line.isspace():
            yield line


def _reject_constant(constant: str) -> NoReturn:
    """Python's parser accepts NaN and Infinity, which are not JSON."""
    raise ValueError(constant)


def _decode(frame: bytes | None) -> Any:
    if frame is None:
        raise RpcError(INVALID_REQUEST, f"The limit for a frame is {FRAME_BYTES >> 20} MiB, and this one is larger.")
    try:
        return json.loads(frame.decode().removeprefix("\ufeff"), parse_constant=_reject_constant)
    except (ValueError, RecursionError):
        raise RpcError(PARSE_ERROR, "The frame is not one whole JSON value in UTF-8.") from None


def _is_id(value: object) -> bool:
    return type(value) in (str, int)


def _meta_of(params: JsonObject) -> JsonObject:
    meta = params.get("_meta")
    return meta if isinstance(meta, dict) else {}


def _session_of(params: JsonObject) -> str | None:
    """The conversation that a call belongs to, if the client says. Codex does, under the name that its hooks get."""
    thread = _meta_of(params).get("threadId")
    return thread if isinstance(thread, str) and thread.strip() else None


def _supports_forms(capabilities: object) -> bool:
    """Whether a client can show a form. An elicitation capability that names no mode means forms."""
    modes = capabilities.get("elicitation") if isinstance(capabilities, dict) else None
    return isinstance(modes, dict) and (not modes or "form" in modes)


def _tool_result(outcome: Outcome) -> JsonObject:
    """A result as text alone. If it also had structured content, clients would show the model only that."""
    return {"content": [{"type": "text", "text": outcome.text}], "isError": outcome.failed}


def _tool_call(params: JsonObject) -> ToolCall:
    name, arguments = params.get("name"), params.get("arguments")
    if not isinstance(name, str) or name not in tool_list.SCHEMAS:
        raise RpcError(INVALID_PARAMS, f"There is no such tool. Use one of {', '.join(tool_list.SCHEMAS)}.")
    if arguments is not None and not isinstance(arguments, dict):
        raise RpcError(INVALID_PARAMS, "The arguments must be an object.")
    return name, arguments or {}


class Server:
    """Serves one client.

    `open_tools` is first called when a tool is, so that discovery and listing never wait for the archive.
    """

    def __init__(self, open_tools: Callable[[], Tools], output: BinaryIO) -> None:
        self._open_tools = open_tools
        self._tools: Tools | None = None
        self._output = output
        self._revision: str | None = None  # Agreed by a handshake.
        self._client_has_forms = False
        # The dialogs that wait for the person, each under a random token that is removed at its first answer. So a
        # client cannot forge a dialog, alter it or answer it twice. Each is kept with the call or request it is for.
        self._stateless_dialogs: dict[str, tuple[ToolCall, Dialog]] = {}
        self._handshake_dialogs: dict[str, tuple[RequestId, Dialog]] = {}

    @property
    def tools(self) -> Tools:
        self._tools = self._tools or self._open_tools()
        return self._tools

    def serve(self, stream: BinaryIO) -> None:
        """Answer requests until the stream ends. Calls that still wait for the person then finish unanswered."""
        for frame in frames(stream):
            try:
                self._receive(_decode(frame))
            except RpcError as error:
                self._send(self._error_response(None, error))
        for token in list(self._handshake_dialogs):
            self._resume(token, None)

    def _send(self, message: JsonObject | list[JsonObject] | None) -> None:
        if message:
            self._output.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
            self._output.flush()

    def _error_response(self, id: RequestId | None, error: RpcError) -> JsonObject:
        """`id` is None if the request's could not be read.

        No revision's schema allows a null id. The newer ones let it be left out. The older ones require an id and
        have no form for this case, so their clients get JSON-RPC's own, which is null.
        """
        if id is None and (self._revision or STATELESS) >= _FIRST_OPTIONAL_ID_REVISION:
            return {"jsonrpc": "2.0", "error": error.body}
        return {"jsonrpc": "2.0", "id": id, "error": error.body}

    def _receive(self, value: Any) -> None:
        if not isinstance(value, list):
            self._send(self._handle_message(value))
        elif value and self._revision == _BATCH_REVISION:
            responses = [self._handle_message(message) for message in value]
            self._send([response for response in responses if response])
        else:
            raise RpcError(INVALID_REQUEST, "A batch must hold requests, and only revision 2025-03-26 has batches.")

    def _handle_message(self, message: Any) -> JsonObject | None:
        """Act on one message. Return its response, or None if it needs none or must wait for the person."""
        if not isinstance(message, dict):
            return self._error_response(None, RpcError(INVALID_REQUEST, "A message must be an object."))
        id = message["id"] if _is_id(message.get("id")) else None
        method, params = message.get("method"), message.get("params")
        is_response = "method" not in message and ("result" in message or "error" in message)
        if is_response:  # The client's answer to a dialog.
            if isinstance(id, str) and id in self._handshake_dialogs:
                self._resume(id, message.get("result"))
            return None
        has_bad_id = id is None and "id" in message
        if message.get("jsonrpc") != "2.0" or not isinstance(method, str) or has_bad_id:
            text = 'A request needs "jsonrpc": "2.0", a method, and a string or an integer as its id.'
            return self._error_response(id, RpcError(INVALID_REQUEST, text))
        if id is None:  # A notification.
            if method == "notifications/cancelled" and isinstance(params, dict):
                self._cancel(params.get("requestId"))
            return None
        return self._respond(id, lambda: self._dispatch(id, method, {} if params is None else params))

    def _respond(self, id: RequestId, job: Callable[[], JsonObject | None]) -> JsonObject | None:
        """Wrap the result of `job`, or its error, in a response. A job that returns None is answered later."""
        try:
            result = job()
        except RpcError as error:
            return self._error_response(id, error)
        except BrokenPipeError:
            raise
        except Exception as error:  # A fault in one call must not stop the server for the rest of the conversation.
            print(f"pu: A request failed unexpectedly: {error!r}", file=sys.stderr)
            text = f"pu failed unexpectedly ({type(error).__name__})."
            return self._error_response(id, RpcError(INTERNAL_ERROR, text))
        return None if result is None else {"jsonrpc": "2.0", "id": id, "result": result}

    def _dispatch(self, id: RequestId, method: str, params: object) -> JsonObject | None:
        """Serve a request in the revision that it names. One that names none is taken to follow a handshake."""
        if not isinstance(params, dict):
            raise RpcError(INVALID_PARAMS, "The params must be an object.")
        meta = _meta_of(params)
        version = meta.get(_META + "protocolVersion")
        if method == "initialize" or (method != "server/discover" and version in (None, *HANDSHAKE_REVISIONS)):
            return self._serve_with_handshake(id, method, params)
        capabilities = meta.get(_META + "clientCapabilities")
        if isinstance(version, str) and version not in _ALL_REVISIONS:
            supported = list(_ALL_REVISIONS)
            raise RpcError(UNKNOWN_VERSION, "Unsupported protocol version.", supported=supported, requested=version)
        if not isinstance(version, str) or not isinstance(capabilities, dict):
            raise RpcError(INVALID_PARAMS, f"_meta needs {_META}protocolVersion and {_META}clientCapabilities.")
        result = self._serve_stateless(method, params, _supports_forms(capabilities))
        return {"resultType": "complete", **result, "_meta": {_META + "serverInfo": _SERVER_INFO}}

    def _serve_stateless(self, method: str, params: JsonObject, client_has_forms: bool) -> JsonObject:
        if method == "server/discover":
            return {"supportedVersions": list(_ALL_REVISIONS), **_CAPABILITIES, **_UNCACHED}
        if method == "tools/list":
            return {"tools": tool_list.TOOLS, **_UNCACHED}
        if method != "tools/call":
            raise RpcError(NO_METHOD, "There is no such method.")
        call = _tool_call(params)
        if params.get("requestState") is not None:
            return self._finish_stateless_call(call, params)
        outcome = self.tools.call(*call, session=_session_of(params))
        if client_has_forms and outcome.dialog:
            return self._require_input(call, outcome.dialog)
        return _tool_result(outcome)

    def _require_input(self, call: ToolCall, dialog: Dialog) -> JsonObject:
        """Ask a stateless client to show a form, and then to repeat the call with the answer and a token."""
        if len(self._stateless_dialogs) >= _MAX_OPEN_DIALOGS:
            oldest = next(iter(self._stateless_dialogs))
            del self._stateless_dialogs[oldest]
        token = os.urandom(16).hex()
        self._stateless_dialogs[token] = (call, dialog)
        request = {"method": "elicitation/create", "params": {"mode": "form", **dialog.form}}
        return {"resultType": "input_required", "requestState": token, "inputRequests": {_INPUT_NAME: request}}

    def _finish_stateless_call(self, call: ToolCall, params: JsonObject) -> JsonObject:
        """Serve a call that is repeated with the person's answer. The tool has run already, and does not run again."""
        token = params["requestState"]
        dialog = None
        if isinstance(token, str) and token in self._stateless_dialogs:
            first_call, open_dialog = self._stateless_dialogs.pop(token)
            if first_call == call:
                dialog = open_dialog
        responses = params.get("inputResponses")
        response = responses.get(_INPUT_NAME) if isinstance(responses, dict) else None
        return _tool_result(self.tools.resume(dialog, response))

    def _serve_with_handshake(self, id: RequestId, method: str, params: JsonObject) -> JsonObject | None:
        if method == "initialize":
            wanted = params.get("protocolVersion")
            revision = self._revision = str(wanted) if wanted in HANDSHAKE_REVISIONS else HANDSHAKE_REVISIONS[0]
            self._client_has_forms = revision >= _FIRST_FORM_REVISION and _supports_forms(params.get("capabilities"))
            return {"protocolVersion": revision, "serverInfo": _SERVER_INFO, **_CAPABILITIES}
        if method == "ping":
            return {}
        if method == "tools/list":
            return {"tools": tool_list.TOOLS}
        if method != "tools/call":
            raise RpcError(NO_METHOD, "There is no such method.")
        call = _tool_call(params)
        outcome = self.tools.call(*call, session=_session_of(params))
        if self._client_has_forms and outcome.dialog and len(self._handshake_dialogs) < _MAX_OPEN_DIALOGS:
            self._send_dialog(id, outcome.dialog)
            return None
        return _tool_result(outcome)

    def _send_dialog(self, id: RequestId, dialog: Dialog) -> None:
        """Ask the client to show a form. The call with this id gets its response when the answer comes."""
        token = "pu-" + os.urandom(16).hex()
        self._handshake_dialogs[token] = (id, dialog)
        form = dialog.form if self._revision == _FIRST_FORM_REVISION else {"mode": "form", **dialog.form}
        self._send({"jsonrpc": "2.0", "id": token, "method": "elicitation/create", "params": form})

    def _resume(self, token: str, response: object) -> None:
        """Respond to the call that was waiting for this dialog."""
        id, dialog = self._handshake_dialogs.pop(token)
        self._send(self._respond(id, lambda: _tool_result(self.tools.resume(dialog, response))))

    def _cancel(self, cancelled_id: object) -> None:
        """Close the dialog of a call that the client has cancelled. Its proposals go on waiting."""
        if not _is_id(cancelled_id):
            return
        for token, (id, _) in list(self._handshake_dialogs.items()):
            if id == cancelled_id:
                del self._handshake_dialogs[token]
                self._send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": token}})
