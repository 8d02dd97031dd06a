"""Listens for screens: plain HTTP, and HTTPS once a phone wants to be the camera."""

import errno
import ipaddress
import logging
import socket
import threading
from contextlib import suppress
from pathlib import Path
from wsgiref.types import WSGIApplication

import ifaddr
from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter

from companion.errors import UserError

DEFAULT_PORT = 8642
MOST_STREAMS = 48
_WORKERS = MOST_STREAMS + 16  # each live screen holds one
_EVERY_NETWORK = ("0.0.0.0", "::")
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtualbox", "hyper-v", "tun", "utun", "wg")

_log = logging.getLogger(__name__)


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, with the likeliest home network first. Nothing is sent to find them."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(found)]


class _Listener(wsgi.Server):
    def __init__(self, host: str, port: int) -> None:
        super().__init__((host, port), None, numthreads=_WORKERS, request_queue_size=128, shutdown_timeout=1)
        self.keep_alive_conn_limit = 200
        self.max_request_header_size = 64_000

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Tablets drop connections all evening, and refuse our certificate at first. Flask logs our own faults."""
        _log.debug(msg, exc_info=traceback)

    @property
    def port(self) -> int:
        return int(self.bind_addr[1])

    def run(self, app: WSGIApplication) -> None:
        self.wsgi_app = app
        threading.Thread(target=self.serve, name="listener", daemon=True).start()


class Server:
    def __init__(self, host: str, port: int, folder: Path) -> None:
        self._host, self._folder = host, folder
        self._lock = threading.Lock()
        self._secure: _Listener | None = None
        self._plain = _Listener(host, port)
        try:
            self._plain.prepare()
        except OSError as error:
            if f"{errno.EADDRINUSE}]" in str(error):  # cheroot keeps only the text of the cause
                raise UserError(f"Port {port} is busy: another program is using it. Pick one with --port.") from error
            raise UserError(f"Cannot listen on {host}, port {port}: {error}") from error

    def start(self, app: WSGIApplication) -> None:
        self._plain.run(app)

    def close(self) -> None:
        for listener in (self._plain, self._secure):
            if listener:
                listener.stop()

    @property
    def local_url(self) -> str:
        return self._url("127.0.0.1" if self._host in _EVERY_NETWORK else self._host)

    @property
    def network_url(self) -> str | None:
        """Where other devices find the dashboard, if they can."""
        if self._host in _EVERY_NETWORK:
            return next(map(self._url, network_addresses()), None)
        return None if self._host in ("127.0.0.1", "localhost", "::1") else self._url(self._host)

    def answers_to(self, name: str) -> bool:
        """A foreign name may be another site's, pointed at this computer to get round the browser's rules."""
        with suppress(ValueError):
            if ipaddress.ip_address(name).is_loopback:
                return True
        own = socket.gethostname().lower().removesuffix(".local")
        return name in ("localhost", self._host.lower(), own, f"{own}.local") or name in network_addresses()

    def secure_port(self) -> int:
        with self._lock:
            if self._secure is None:
                certificate = str(self._certificate())
                for port in (self._plain.port + 1, 0):
                    listener = _Listener(self._host, port)
                    listener.ssl_adapter = BuiltinSSLAdapter(certificate, certificate)
                    with suppress(OSError, OverflowError):
                        listener.prepare()
                        break
                listener.run(self._plain.wsgi_app)
                self._secure = listener
            return self._secure.port

    def _certificate(self) -> Path:
        """Kept, so that a browser which has accepted it does not ask again. The key of its issuer is thrown away."""
        path = self._folder / "certificate.pem"
        if not path.exists():
            import trustme  # slow to import, and needed once

            issued = trustme.CA().issue_cert("localhost", *network_addresses(), common_name="Animal card companion")
            write_private(path, issued.private_key_and_cert_chain_pem.bytes())
        return path

    def _url(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self._plain.port}/"


def write_private(path: Path, secret: bytes) -> None:
    """Whole or not at all, and for this user's eyes only."""
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_bytes(secret)
    draft.replace(path)
