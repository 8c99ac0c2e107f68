"""What every request must pass before the app sees it, and the headers of every response."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LONGEST_ADDRESS = 8192  # bytes. No request has a body.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, for tunnels such as ssh -L
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (_refusal(scope) or self.app)(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> PlainTextResponse | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    # Another site can point a name of its own at 127.0.0.1, and would then count as this one.
    if not OWN_HOST.fullmatch(host):
        return PlainTextResponse("This app answers only at 127.0.0.1 or localhost.", 400)
    is_own = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    is_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin", f"http://{host}") != f"http://{host}" or not (is_own or is_link):
        return PlainTextResponse("Another site may link to this app, and do nothing more.", 403)
    if scope["method"] not in ("GET", "HEAD"):
        return PlainTextResponse("This app only reads.", 405, {"Allow": "GET, HEAD"})
    if len(scope["raw_path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
        return PlainTextResponse(f"That is too long: the limit is {LONGEST_ADDRESS:,} bytes.", 414)
    return None
