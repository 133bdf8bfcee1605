"""The sockets that a server listens on, and the links that lead to it."""

from __future__ import annotations

import errno
import ipaddress
import re
import socket
from collections.abc import Sequence

import psutil
from tornado.netutil import bind_sockets

from ..engine import error

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8866, 8916)
# The interfaces of containers, virtual machines and VPNs, which a phone is unlikely to reach.
_VIRTUAL_INTERFACE = re.compile(r"docker|br-|bridge|veth|vir|vbox|vm|u?tun|tap|wg|tailscale|zt", re.IGNORECASE)


def listen(address: str | None, port: int | None, usual_ports: Sequence[int] = USUAL_PORTS) -> list[socket.socket]:
    """Binds to the address. With no `port`, it takes the first usual one that is free."""
    if port is not None and not 0 <= port <= 65535:
        raise error("bad_port", port=port)
    for candidate in usual_ports if port is None else [port]:
        try:
            return bind_sockets(candidate, address or LOOPBACK)  # an empty address would mean every network
        except (OSError, UnicodeError) as failure:
            code = getattr(failure, "errno", None)
            if code not in (errno.EADDRINUSE, errno.EACCES):
                raise error("bad_address", address=address) from None
    raise error("port_taken", port=candidate)


def _interface_addresses() -> list[str]:
    """This computer's IPv4 addresses on the networks that are up. It sends nothing.

    The loopback comes first, and then the likeliest to be a home network.
    """
    is_up = {name: status.isup for name, status in psutil.net_if_stats().items()}
    found = [
        (bool(_VIRTUAL_INTERFACE.match(name)), not each.address.startswith("192.168."), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and is_up.get(name)
    ]
    ranked = (ipaddress.ip_address(address) for *_, address in sorted(found))
    return [LOOPBACK, *(str(each) for each in ranked if not each.is_loopback and not each.is_link_local)]


def list_origins(address: str, port: int) -> list[str]:
    """The origins, such as "http://127.0.0.1:8866", of a socket that is bound to this numeric address."""
    hosts = _interface_addresses() if address == "0.0.0.0" else ["::1" if address == "::" else address]
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for host in hosts]
