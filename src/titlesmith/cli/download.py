"""`titlesmith download`."""

from typing import Annotated

import typer

from titlesmith.cli.console import err
from titlesmith.cli.options import Device


def download(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[MODEL]...", help="Names or folders. Default: base.")
    ] = None,
    model: Annotated[list[str] | None, typer.Option(metavar="NAME_OR_FOLDER", help="The same, as an option.")] = None,
    device: Device = "auto",
) -> None:
    """Fetch and convert models, with their ranker, ahead of offline use."""
    from titlesmith.models.convert import converted
    from titlesmith.models.folder import open_models
    from titlesmith.models.runtime import inference_device

    device = inference_device(device)
    for name in [*(names or ()), *(model or ())] or ["base"]:
        generator, ranker = open_models(name)
        converted(ranker)
        err.print(f"{name} is ready, in {converted(generator, device)}")
