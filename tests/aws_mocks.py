"""Stand-ins on loopback for what surrounds S3: metadata services, STS and a company's proxy."""

import contextlib
import http.server
import select
import socket
import subprocess
import threading
from dataclasses import dataclass


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: str


class Handler(http.server.BaseHTTPRequestHandler):
    def note(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0))).decode()
        request = Request(self.command, self.path, headers, body)
        self.server.requests.append(request)
        return request

    def answer(self):
        status, body = self.server.answer(self.note())
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def tunnel(self):
        self.note()
        self.send_response(200)
        self.end_headers()
        server = socket.create_connection(("127.0.0.1", self.server.tunnel_port))
        other = {server: self.connection, self.connection: server}
        with server, contextlib.suppress(ConnectionError):
            while data := (source := select.select(other, [], [])[0][0]).recv(1 << 16):
                other[source].sendall(data)

    do_GET = do_PUT = do_POST = answer  # noqa: N815
    do_CONNECT = tunnel  # noqa: N815

    def log_message(self, *_):
        pass


class Service(http.server.ThreadingHTTPServer):
    """`answer` takes a Request and gives a status and a body. CONNECT leads to `tunnel_port`."""

    request_queue_size = 128

    def __init__(self, answer=None, tunnel_port=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.tunnel_port = answer, tunnel_port
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def make_certificate(folder, names):
    """Write a self-signed public.crt and its private.key. `names` is such as "IP:127.0.0.1"."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    command += f" -keyout private.key -out public.crt -addext subjectAltName={names}"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder
