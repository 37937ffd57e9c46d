"""`titlesmith train generator` and `titlesmith train ranker`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import typer

from titlesmith.cli.console import err
from titlesmith.cli.options import Device, Threads
from titlesmith.errors import TitlesmithError, needs_extra
from titlesmith.paper import Paper

app = typer.Typer(help="Fine-tune a generator or a ranker into a model folder.", no_args_is_help=True)

Settings = TypeVar("Settings")

Train = Annotated[Path, typer.Argument(help="Papers with titles and abstracts, as `data prepare` writes them.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The model folder. The same command resumes.")]
Validation = Annotated[
    Path | None, typer.Option(help="Validation papers. By default a tenth of the papers, at most 200, is held out.")
]
BaseModel = Annotated[str | None, typer.Option(help="The checkpoint to start from: a Hugging Face name or a folder.")]
LoraRank = Annotated[int | None, typer.Option(min=0, help="The rank of the LoRA adapter; 0 tunes every weight.")]
LearningRate = Annotated[float | None, typer.Option(min=0, help="The peak learning rate.")]
BatchSize = Annotated[int | None, typer.Option(min=1, help="Examples a step, in each process.")]
Epochs = Annotated[int | None, typer.Option(min=1, help="Passes over the papers, unless a budget ends first.")]
Steps = Annotated[int | None, typer.Option(min=1, help="A budget in steps.")]
Minutes = Annotated[float | None, typer.Option(min=0.01, help="A budget in minutes.")]
ValidateEvery = Annotated[int | None, typer.Option(min=1, help="Validate and save a checkpoint every N steps.")]
ValidationSize = Annotated[int | None, typer.Option(min=1, help="How many validation papers to use.")]
Seed = Annotated[int | None, typer.Option(min=0, help="Seeds the order of papers and the new weights.")]


@app.command()
def generator(
    train: Train,
    output: Output,
    validation: Validation = None,
    preset: Annotated[str, typer.Option(metavar="default|callegari|waheed", help="Whose settings.")] = "default",
    base_model: BaseModel = None,
    lora_rank: LoraRank = None,
    tag: Annotated[bool | None, typer.Option(help="Give the model each paper's arXiv categories.")] = None,
    learning_rate: LearningRate = None,
    batch_size: BatchSize = None,
    epochs: Epochs = None,
    steps: Steps = None,
    minutes: Minutes = None,
    validate_every: ValidateEvery = None,
    validation_size: ValidationSize = None,
    min_overlap: Annotated[
        float | None, typer.Option(min=0, max=1, help="Skip papers with less of their title than this in the abstract.")
    ] = None,
    seed: Seed = None,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Tune a T5, Flan-T5 or BART checkpoint to write titles. Options that are given override the preset's."""
    from titlesmith.training.settings import GENERATOR_PRESETS

    settings = _settings(GENERATOR_PRESETS, preset, locals())
    if tag is not None and tag != (settings.text_format.tag != "none"):
        settings = replace(settings, text_format=replace(settings.text_format, tag="start" if tag else "none"))
    with needs_extra("train"):
        from titlesmith.training.generator import train_generator
    train_generator(*_begin(train, validation, threads), output, settings, device)
    _end(output)


@app.command()
def ranker(
    train: Train,
    output: Output,
    validation: Validation = None,
    generator: Annotated[
        str | None, typer.Option("--generator", "--model", help="The generator whose candidates it learns to rank.")
    ] = None,
    preset: Annotated[str, typer.Option(metavar="default|callegari", help="Whose settings.")] = "default",
    method: Annotated[
        Literal["words", "classifier"] | None, typer.Option(help="Ours, or the paper's classifier on [CLS].")
    ] = None,
    abstracts: Annotated[int | None, typer.Option(min=4, help="How many abstracts get candidates.")] = None,
    unseen_only: Annotated[
        bool | None, typer.Option("--unseen-only/--seen-too", help="Leave out papers that the generator was tuned on.")
    ] = None,
    grid: Annotated[
        bool, typer.Option("--grid", help="Run the paper's grid search over the settings that are not given.")
    ] = False,
    base_model: BaseModel = None,
    lora_rank: LoraRank = None,
    learning_rate: LearningRate = None,
    batch_size: BatchSize = None,
    dropout: Annotated[float | None, typer.Option(min=0, max=0.9, help="Dropout in BERT and the head.")] = None,
    epochs: Epochs = None,
    steps: Steps = None,
    minutes: Minutes = None,
    validate_every: ValidateEvery = None,
    validation_size: ValidationSize = None,
    seed: Seed = None,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Tune a BERT to pick the best of a generator's candidates. Options that are given override the preset's."""
    given = dict(locals())
    from titlesmith.training.settings import CALLEGARI_GRID, RANKER_PRESETS

    settings = _settings(RANKER_PRESETS, preset, given)
    with needs_extra("train"):
        from titlesmith.training.ranker import search_grid, train_ranker
    papers = _begin(train, validation, threads)
    if grid:
        free = {name: values for name, values in CALLEGARI_GRID.items() if given[name] is None}
        search_grid(*papers, output, settings, free, device, threads)
    else:
        train_ranker(*papers, output, settings, device, threads)
    _end(output)


def _begin(train: Path, validation: Path | None, threads: int | None) -> tuple[list[Paper], list[Paper]]:
    """The training and validation papers, with none on both sides."""
    from titlesmith.corpus.load import titled_papers
    from titlesmith.training.examples import hold_out
    from titlesmith.training.loop import prepare_process

    prepare_process(threads)
    papers = titled_papers(train)
    held_out = titled_papers(validation) if validation else hold_out(papers)
    abstracts = {paper.abstract for paper in held_out}
    return [paper for paper in papers if paper.abstract not in abstracts], held_out


def _end(output: Path) -> None:
    from titlesmith.training.processes import is_first

    if is_first():
        here = "./" if len(output.parts) == 1 else ""  # a bare name may be a bundled model's
        err.print(f"Done. Try it: titlesmith suggest FILE --model {here}{output}")


def _settings(presets: dict[str, Settings], preset: str, given: dict[str, Any]) -> Settings:
    if preset not in presets:
        raise TitlesmithError(f"Unknown preset '{preset}'. Use one of: {', '.join(presets)}.")
    settings: Any = presets[preset]
    return replace(settings, **{name: given[name] for name in vars(settings) if given.get(name) is not None})
