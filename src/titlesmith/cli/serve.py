"""`titlesmith serve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from titlesmith.cli.console import err, warn
from titlesmith.cli.options import Device, Model, Threads

if TYPE_CHECKING:
    from titlesmith.titler import Titler


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name by which people reach this server.")
    ] = None,
    model: Model = "base",
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Serve the web page and the JSON API."""
    import ipaddress
    import threading
    from concurrent.futures import Future

    from titlesmith.web.app import create_app
    from titlesmith.web.guard import listen, server_for, url_of

    loading: Future[Titler] = Future()
    server = server_for(create_app(loading, [host, *(allow_host or [])]))

    def load() -> None:
        try:
            from titlesmith.titler import Titler

            loading.set_result(Titler.load(model, device=device, threads=threads))
            err.print("The model is ready.")
        except Exception as error:
            loading.set_exception(error)
            server.should_exit = True

    with listen(host, port) as listener:
        if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            warn("Anyone who can reach this machine can use the server: it has no passwords and no encryption.")
        err.print(f"Open {url_of(listener)} in your browser. Ctrl-C stops the server.")
        threading.Thread(target=load, daemon=True).start()
        server.run([listener])
    if loading.done():
        loading.result()  # a model that did not load is why the server stopped
