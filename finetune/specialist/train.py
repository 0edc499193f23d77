"""The Python form of `preceptor finetune specialist`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ...schema.errors import SettingsError
from ...schema.files import load_yaml, validate
from ...schema.specialist import FUSIONS, SpecialistCard
from .bundled import BUNDLED, TURN_RECIPE
from .lexicon import lexicon_labelled
from .recipe import FusionRecipe, Recipe
from .research import RESEARCH
from .turns import coded_table

RECIPES = BUNDLED | RESEARCH


def finetune_specialist(
    data: Path,
    out: Path,
    recipe: str | None = None,
    *,
    tasks: Sequence[str] = (),
    hold_out: int | None = None,
    lexicon: Path | None = None,
    **changes: object,
) -> SpecialistCard:
    """`recipe` is a bundled one's name or a YAML file; `changes` replace its fields."""
    changes = {name: value for name, value in changes.items() if value is not None}
    build, base = RECIPES.get(recipe or "", (None, TURN_RECIPE))
    kind = FusionRecipe if changes.get("architecture") in FUSIONS else Recipe
    if build and kind is FusionRecipe:
        raise SettingsError(f"{recipe}: this corpus has no sound. Pass a coded table, and no name.")
    if recipe is None or build:
        chosen = validate(kind, base.model_dump() | changes, "Options")
    elif Path(recipe).is_file():
        chosen = load_yaml(kind, Path(recipe), changes)
    else:
        raise SettingsError(f"{recipe}: not a file, nor one of {', '.join(RECIPES)}.")
    if lexicon:
        if recipe != "nrc":
            raise SettingsError("--lexicon labels the NRC's emotions. Name the recipe nrc too.")
        build = partial(lexicon_labelled, lexicon_file=lexicon)
    examples = build(data) if build else coded_table(data, out.resolve().name, tasks, chosen.seed)
    if isinstance(chosen, FusionRecipe):
        from .fusion import finetune_fusion

        return finetune_fusion(examples, data, chosen, out, hold_out)

    from .run import train_specialist  # torch loads only once the inputs are known to be sound

    return train_specialist(examples, chosen, out, hold_out)
