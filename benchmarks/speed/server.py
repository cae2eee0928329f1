"""A chat server so light that the client is what gets measured."""

import asyncio
import json
import threading
import time


class Server:
    """Answers `answer(question)` after `latency` seconds, on a thread, on loopback."""

    def __init__(self, answer, latency):
        self.answer = answer
        self.latency = latency
        self.arrivals = []
        self._loop = asyncio.new_event_loop()
        listening = self._loop.create_server(lambda: _Connection(self), "127.0.0.1", 0, backlog=512)
        self._listener = self._loop.run_until_complete(listening)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}/v1"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def busy_share(self, slots):
        """How much of its slots' time was used, between the first request and the last reply."""
        span = self.arrivals[-1] + self.latency - self.arrivals[0]
        return len(self.arrivals) * self.latency / (slots * span)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exc):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._listener.close()
        self._loop.close()


class _Connection(asyncio.Protocol):
    def __init__(self, server):
        self._server = server
        self._received = b""

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        self._received += data
        head, complete, body = self._received.partition(b"\r\n\r\n")
        if not complete or len(body) < int(head.lower().split(b"content-length:")[1].split()[0]):
            return
        self._received = b""
        server = self._server
        server.arrivals.append(time.perf_counter())
        text = server.answer(json.loads(body)["messages"][-1]["content"])
        asyncio.get_running_loop().call_later(server.latency, self._reply, text)

    def _reply(self, text):
        message = {"role": "assistant", "content": text}
        completion = {
            "id": "1",
            "object": "chat.completion",
            "created": 0,
            "model": "m",
            "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
            "usage": {"prompt_tokens": 60, "completion_tokens": 25, "total_tokens": 85},
        }
        body = json.dumps(completion).encode()
        head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
        self._transport.write(head % len(body) + body)
