"""What all groups of settings share."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Share = Annotated[float, Field(ge=0, le=1)]
OneOrMore = BeforeValidator(lambda it: [it] if isinstance(it, str) else it, json_schema_input_type=list[str] | str)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True)
