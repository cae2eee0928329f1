"""An OpenAI-compatible server on loopback, scripted by a function of the last user message."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop", model="served-model", **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": text, **message},
    }
    usage = {"prompt_tokens": 20, "completion_tokens": 10}
    return {"object": "chat.completion", "model": model, "choices": [choice], "usage": usage}


def last_user_text(body):
    content = body["messages"][-1]["content"]
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server = self.server
        with server.lock:
            server.requests.append(body)
            server.in_flight += 1
            server.peak = max(server.peak, server.in_flight)
        try:
            time.sleep(server.delay)
            reply = server.respond(body)
        finally:
            with server.lock:
                server.in_flight -= 1
        if isinstance(reply, str):
            reply = completion(reply)
        self.send(*(reply if isinstance(reply, tuple) else (200, reply)))

    def send(self, status, payload, headers=None):
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """`answer(text)` returns a reply's text, a whole body, or (status, body[, headers])."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda text: "Yes."
        self.delay = 0
        self.requests = []
        self.in_flight = self.peak = 0
        self.lock = threading.Lock()

    def respond(self, body):
        return self.answer(last_user_text(body))

    def hold_until_peak(self, peak):
        """Holds replies back until `peak` requests were in flight at once, however busy we are."""
        respond, deadline = self.respond, time.monotonic() + 30

        def held(body):
            while self.peak < peak and time.monotonic() < deadline:
                time.sleep(0.005)
            time.sleep(0.02)  # for a request too many to show
            return respond(body)

        self.respond = held

    @property
    def asked(self):
        return [last_user_text(body) for body in self.requests]

    def handle_error(self, request, client_address):
        """A client that hangs up is part of many tests."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exc):
        self.shutdown()
        self.server_close()
