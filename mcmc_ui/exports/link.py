"""A link to a run, and a QR code of it for the room."""

import ipaddress
from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

import segno
from streamlit import config, net_util

MAX_QR_CHARS = 1200  # a denser code cannot be read from a seat
MAX_LINK_CHARS = 8000  # what common proxies accept by default


def is_private(url: str) -> bool:
    """Whether an address works on this computer alone."""
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] in ("localhost", "")
    return address.is_loopback or address.is_unspecified


def link(page_url: str, query: Mapping[str, str]) -> str:
    """The page's address with ``query``. If the server faces the network, others can use it too."""
    parts = urlsplit(page_url)
    if is_private(page_url) and config.get_option("server.address") in ("0.0.0.0", "::"):
        parts = parts._replace(netloc=f"{net_util.get_internal_ip()}:{parts.port or 80}")
    return parts._replace(query=urlencode(query, safe=",")).geturl()


def qr_code(url: str) -> str:
    """A PNG data address: dark on white, whatever the theme."""
    return segno.make(url, error="L", micro=False).png_data_uri(scale=8, border=4)
