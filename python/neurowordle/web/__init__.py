"""The browser app: runs as they go, games against any player, and advice on a puzzle."""

import os
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError, missing_extra

HOST, USUAL_PORT = "127.0.0.1", 8642
SECONDS_TO_CLOSE = 5  # enough for any search to end

Folder = str | os.PathLike[str]


@checked
def serve(
    folders: Folder | Sequence[Folder] = (),
    *,
    port: int | None = None,
    on_start: Callable[[str], object] | None = None,
) -> None:
    """Serves the app on 127.0.0.1 until Ctrl-C. It shows the runs and sweeps under `folders`.

    With no folder it looks in `runs`, or else in the current folder. Without `port` it takes 8642,
    or any free port if that is busy. `on_start` gets the app's address.
    """
    given = [folders] if isinstance(folders, str | os.PathLike) else folders
    paths = [*map(Path, given)] or [Path("runs" if Path("runs").is_dir() else ".")]
    for path in paths:
        if not path.is_dir():
            raise InputError(f"{path} is not a folder; give a run, or a folder that holds runs")
    with suppress(KeyboardInterrupt), serving(paths, port) as address:
        if on_start:
            on_start(address)
        threading.Event().wait()


@contextmanager
def serving(folders: Sequence[Path], port: int | None = None) -> Iterator[str]:
    """Runs the app on a thread, and gives its address. A folder need not exist yet."""
    if not all(map(find_spec, ("orjson", "starlette", "uvicorn"))):
        raise InputError(missing_extra("the browser app", "web"))
    import uvicorn

    from neurowordle.web.routes import create_app

    config = uvicorn.Config(
        create_app(folders),
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=SECONDS_TO_CLOSE,
    )
    server = uvicorn.Server(config)
    with _listener(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def _listener(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port < 2**16:
        raise InputError(f"the port must be from 0 to 65535, not {port}")
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        reason = os.strerror(error.errno or 0).lower()
        raise InputError(f"can't use port {port}: {reason}; choose another --port") from None
