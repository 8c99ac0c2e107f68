"""The app's addresses.

A screen is a small page that loads its contents from /parts/, as HTML, and keeps them up to date.
A part that can't be made says why, in place of its contents.
"""

import hashlib
import zlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from neurowordle.reporting import page
from neurowordle.web import advice, play, runs
from neurowordle.web.catalogue import Catalogue
from neurowordle.web.guard import Guard
from neurowordle.web.watched import DAMAGE

TEMPLATES, STATIC = (Path(__file__).with_name(name) for name in ("templates", "static"))
MOST_SEARCHES, MOST_WAITING = 4, 16  # they have threads of their own, apart from quick requests
BUSY = "The app is busy with other searches. Try again in a moment."

View = Callable[[Request], Response]


def create_app(folders: Sequence[Path]) -> Starlette:
    screens = Screens(Catalogue(folders))
    slow = _limited(CapacityLimiter(MOST_SEARCHES))
    routes = [
        Route("/", lambda _: _html("runs.html")),
        Route("/run", screens.run),
        Route("/play", screens.play),
        Route("/advice", lambda _: _html("advice.html", lists=advice.ANSWER_LISTS)),
        Route("/parts/runs", _part(screens.listing)),
        Route("/parts/training", _part(screens.training)),
        Route("/parts/network", slow(_part(screens.network))),
        Route("/parts/play", slow(_part(screens.game))),
        Route("/parts/advice", slow(_part(screens.advice))),
        Mount("/shared", StaticFiles(directory=page.STATIC)),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    missing = {404: lambda *_: _html("missing.html", status=404)}
    return Starlette(routes=routes, middleware=[Middleware(Guard)], exception_handlers=missing)


class Screens:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue

    def run(self, request: Request) -> Response:
        return _html("run.html", names=_names(request.query_params))

    def play(self, request: Request) -> Response:
        return _html("play.html", players=play.players(self.catalogue))

    def listing(self, request: Request) -> Response:
        context = runs.listing(self.catalogue)
        rows = [(row.name, row.state, row.changed, row.note) for row in context["rows"]]
        return _if_changed(request, (rows, context["links"]), "runs_list.html", lambda: context)

    def training(self, request: Request) -> Response:
        names = _names(request.query_params)
        version = runs.versions(self.catalogue, names)
        return _if_changed(
            request, version, "run_training.html", lambda: runs.training(self.catalogue, names)
        )

    def network(self, request: Request) -> Response:
        try:
            watched = self.catalogue.find(request.query_params.get("name", ""))
            has_network = not watched.is_sweep and watched.glance() is not None
        except DAMAGE:  # the other part of the page says why
            has_network = False
        if not has_network:
            return HTMLResponse("")
        portrait = watched.portrait()
        model = portrait.performance.model
        assert model
        version = zlib.crc32(model.genome.data), portrait.was_searched
        context = {"portrait": portrait, "place": 0, "heading": "it", "name": watched.name}
        return _if_changed(request, version, "run_network.html", lambda: context)

    def game(self, request: Request) -> Response:
        query = request.query_params
        player = query.get("player", "evolved")
        name = player.removeprefix(play.RUN)
        if "word" in query:
            shown = play.demonstration(self.catalogue, player, query["word"])
            return _html("play_watch.html", name=name, **shown)
        game = play.match(self.catalogue, player, query.get("seed", ""), query.get("guesses", ""))
        return _html("play_match.html", name=name, **game)

    def advice(self, request: Request) -> Response:
        return _html("advice_result.html", **advice.result(request.query_params))


def _names(query: QueryParams) -> list[str]:
    return list(dict.fromkeys(query.getlist("name")))


def _html(template: str, /, status: int = 200, **context: Any) -> Response:
    text = page.environment(TEMPLATES).get_template(template).render(context, is_live=True)
    return HTMLResponse(text.encode(errors="backslashreplace"), status)


def _if_changed(
    request: Request, version: object, template: str, context: Callable[[], Mapping[str, Any]]
) -> Response:
    """A page asks every second, so the answer that nothing has changed must be cheap."""
    tag = f'"{hashlib.sha256(ascii(version).encode()).hexdigest()[:32]}"'
    is_known = request.headers.get("if-none-match") == tag
    response = Response(status_code=304) if is_known else _html(template, **context())
    response.headers["ETag"] = tag
    return response


def _part(view: View) -> View:
    def part(request: Request) -> Response:
        try:
            return view(request)
        except DAMAGE as error:
            return _html("problem.html", problem=str(error))

    return part


def _limited(limiter: CapacityLimiter) -> Callable[[View], Callable[..., Awaitable[Response]]]:
    def limit(view: View) -> Callable[..., Awaitable[Response]]:
        async def limited(request: Request) -> Response:
            if limiter.statistics().tasks_waiting >= MOST_WAITING:
                return Response(BUSY, 503, {"Retry-After": "2"}, "text/plain")
            return await to_thread.run_sync(view, request, limiter=limiter)

        return limited

    return limit
