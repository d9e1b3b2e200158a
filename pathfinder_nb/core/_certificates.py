"""The trusted certificates, loaded once and off the caller's thread, since that is slow."""

import functools
import os
import ssl
from concurrent.futures import Future, ThreadPoolExecutor

import httpx


def trusted_certificates() -> Future[ssl.SSLContext]:
    return _loading(os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR"))


@functools.cache
def _loading(*_where_httpx_looks: str | None) -> Future[ssl.SSLContext]:
    return ThreadPoolExecutor(1).submit(httpx.create_ssl_context)


trusted_certificates()  # runs while the rest of the package is imported
