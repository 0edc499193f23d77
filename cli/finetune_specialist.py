"""`preceptor finetune specialist`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Out


def command(
    data: Annotated[
        Path, Option(help="A coded table; for a bundled recipe, the folder of public corpora.")
    ],
    out: Out,
    recipe: Annotated[
        str | None,
        Argument(
            help="conversation, sentences, risk, conversation-large, risk-large, emotions, nrc, "
            "multilingual, or a YAML file."
        ),
    ] = None,
    encoder: Annotated[
        str | None, Option("--encoder", "--model", help="A Hub id or a folder.")
    ] = None,
    task: Annotated[list[str] | None, Option(help="A label column; by default, all.")] = None,
    architecture: Annotated[
        str | None,
        Option(help="mean, peak or label-query; with recordings, late-fusion or cross-attention."),
    ] = None,
    audio_encoder: Annotated[
        str | None, Option(help="For fusion: WavLM or wav2vec 2.0, as a Hub id or a folder.")
    ] = None,
    loss: Annotated[
        str | None, Option(help="For multi-label tasks: stratified, focal, ...")
    ] = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    seed: int | None = None,
    hold_out: Annotated[
        int | None, Option(help="Train once, without this fold, instead of cross-validating.")
    ] = None,
    lexicon: Annotated[
        Path | None, Option(help="For nrc: your NRC lexicon, to label the transcripts in --data.")
    ] = None,
) -> None:
    """Train an encoder classifier that `review --specialist` and `eval techniques` can use."""
    from ..finetune.specialist.train import finetune_specialist

    card = finetune_specialist(
        data,
        out,
        recipe,
        tasks=task or (),
        hold_out=hold_out,
        lexicon=lexicon,
        encoder=encoder,
        architecture=architecture,
        audio_encoder=audio_encoder,
        loss=loss,
        epochs=epochs,
        learning_rate=learning_rate,
        seed=seed,
    )
    for name, scores in card.scores.items():
        headline = (
            f"{measure} {value:.3f}" for measure, value in scores.items() if "macro" in measure
        )
        print(f"{name}: {'; '.join(headline)}")
    print(f"Model card: {out / 'README.md'}")
