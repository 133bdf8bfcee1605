"""A stretch of network on the loopback that can be cut, with no word to either end."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class _Pipe(socketserver.BaseRequestHandler):
    def handle(self):
        relay, cuts = self.server, self.server.cuts
        if relay.is_cut:
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", relay.target)) as far:
            other = {self.request: far, far: self.request}
            while relay.cuts == cuts and not relay.closed.is_set():
                for end in select.select(list(other), [], [], 0.05)[0]:
                    if not (data := end.recv(65536)):
                        return
                    if relay.cuts == cuts:
                        other[end].sendall(data)
            relay.closed.wait()


class Relay(socketserver.ThreadingTCPServer):
    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Pipe)
        self.target, self.port = target, self.server_address[1]
        self.cuts, self.is_cut, self.closed = 0, False, threading.Event()

    def cut(self):
        self.is_cut = True
        self.cuts += 1

    def mend(self):
        self.is_cut = False


@contextmanager
def relaying(port):
    with Relay(port) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.closed.set()
            relay.shutdown()
