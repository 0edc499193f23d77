"""The base of every stored or configured type."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Refuses unknown keys and non-finite numbers, and never repeats its input in an error."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, hide_input_in_errors=True, defer_build=True
    )
