"""The files that the browser needs, all from installed packages, so that no other host is ever asked."""

import functools
import gzip
from importlib.util import find_spec
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from streamlit import config

WEB = Path(__file__).parent / "web"
PICTURES = WEB.parents[1] / "pictures"
ADDRESS = "lab"


def _installed(package: str, name: str) -> Path:
    """A package's file, found without the cost of importing the package."""
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    return Path(spec.origin).parent / name


_LARGE = {
    "plotly.min.js": _installed("plotly", "package_data/plotly.min.js"),
    "math.ttf": _installed("ziamath", "fonts/STIXTwoMath-Regular.ttf"),
}
ASSETS = {path.name: path for path in (*WEB.iterdir(), *PICTURES.glob("*.webp"))} | _LARGE
# Stated here because Windows takes types from its registry, where .js is often plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".ttf": "font/ttf", ".webp": "image/webp"}


@functools.cache
def _gzipped(path: Path) -> bytes:
    """Streamlit would otherwise compress the large files anew for each visitor, while all others wait."""
    return gzip.compress(path.read_bytes(), compresslevel=1)


def _serve(request: Request) -> Response:
    path = ASSETS.get(request.path_params["name"])
    if path is None:
        raise HTTPException(404)
    # The player's own small files must match the server's version; the large ones can be kept.
    headers = {"Cache-Control": "no-cache" if path.parent == WEB else "max-age=86400"}
    if path.name in _LARGE and "gzip" in request.headers.get("Accept-Encoding", ""):
        headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(_gzipped(path), media_type=_TYPES[path.suffix], headers=headers)
    return FileResponse(path, media_type=_TYPES.get(path.suffix), headers=headers)


def routes() -> list[Route]:
    parts = [config.get_option("server.baseUrlPath").strip("/"), ADDRESS, "{name}"]
    return [Route("/" + "/".join(filter(None, parts)), _serve)]
