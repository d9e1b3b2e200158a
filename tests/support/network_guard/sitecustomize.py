"""Refuses every connection that is not to loopback.

The tests import this, and put its folder on PYTHONPATH so that kernels load it as they start.
A refusal is also written to a file, in case the code under test swallows the error.
"""

import ipaddress
import os
import sys
from pathlib import Path


def _is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return host in (None, "", "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _guard(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not _is_loopback(host):
        with Path(os.environ["REFUSED_CONNECTIONS"]).open("a") as log:
            print(host, file=log)
        raise PermissionError(f"The tests may not connect to {host}.")


sys.addaudithook(_guard)
