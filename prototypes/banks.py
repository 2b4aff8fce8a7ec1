"""Sentence banks: what each class looks like, in words. Reading them loads no model."""

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, ValidationError, field_validator
from ruamel.yaml import YAML, YAMLError

from domain.errors import SettingsError
from domain.value import Value

SHIPPED = Path(__file__).with_name("shipped")


class Kind(StrEnum):
    ANOMALY = "anomaly"
    ACTIVITY = "activity"
    ORDINARY = "ordinary"
    HARMLESS = "harmless"


class Bank(Value):
    """One class."""

    model_config = ConfigDict(extra="forbid")

    sentences: tuple[str, ...] = ()
    kind: Kind = Kind.ANOMALY
    question: str = ""
    """What the VLM is asked when this class is suspected; yes means that it is there."""
    looks_like: str = ""
    """The broader class that a picture of this one shows: arson looks like fire."""
    needs_time: bool = False
    """A still picture can't show it, so it never makes a picture suspect."""
    moves: bool = False
    """People who move wildly make it likelier, and calm ones less likely."""
    lies: bool = False
    """It is less likely where everybody is upright."""
    reluctance: float = Field(0, ge=-10, le=10)
    """Log-odds to add to the VLM's yes. Small models say no of nearly every fight, only less firmly."""
    margin: float = Field(0.02, ge=-1, le=1)
    """It is as likely as not when its cosine beats every calm class's by this much."""
    urgent: bool = False
    """Where another class is found too, this one is the label: a burning wreck is a fire."""

    @field_validator("sentences", mode="before")
    @classmethod
    def _without_blanks(cls, sentences: Any) -> Any:
        if sentences is None or isinstance(sentences, str):
            sentences = (sentences or "").splitlines()
        if not isinstance(sentences, list | tuple):
            return sentences
        if any(isinstance(sentence, dict) for sentence in sentences):
            raise ValueError("put quotes around a sentence that has a colon in it")
        tidy = (" ".join(sentence.split()) if isinstance(sentence, str) else sentence for sentence in sentences)
        return [sentence for sentence in tidy if sentence not in (None, "")]

    @field_validator("kind", "looks_like", mode="before")
    @classmethod
    def _as_name(cls, text: Any) -> Any:
        return _snake_case(text) if isinstance(text, str) else text


Banks = dict[str, Bank]


def load_banks(paths: Iterable[Path] = (), classes: dict[str, list[str]] | None = None) -> Banks:
    """The shipped banks with the user's added, by label. A SettingsError names the file and what is wrong with it."""
    banks: Banks = {}
    last_file: dict[str, Path] = {}
    files = [(path, _read(path)) for path in [*sorted(SHIPPED.glob("*.yaml")), *paths]]
    for path, content in [*files, (Path("semantic.classes"), classes or {})]:
        for name, entry in content.items():
            label = _snake_case(name) if isinstance(name, str) else ""
            if not label:
                raise _fault(path, f"{name!r} is not a class name; use words, such as `open_gate`")
            banks[label] = _extended(banks.get(label, Bank()), _bank(path, label, entry))
            last_file[label] = path
    for label, bank in banks.items():
        if not bank.sentences:
            raise _fault(last_file[label], f"{label} has no sentences")
        broader = banks.get(bank.looks_like)
        if bank.looks_like and (broader is None or broader.looks_like or broader.kind is not bank.kind):
            cause = f"{label}.looks_like must name a class of the same kind that has no looks_like of its own"
            raise _fault(max(last_file[label], last_file.get(bank.looks_like, SHIPPED), key=_is_users), cause)
    return banks


def _is_users(path: Path) -> bool:
    return not path.is_relative_to(SHIPPED)


def _read(path: Path) -> dict[Any, Any]:
    try:
        # Given bytes, the parser tells UTF-8 from UTF-16 by the byte order mark.
        content = YAML(typ="safe", pure=True).load(path.expanduser().read_bytes())
    except OSError as error:
        raise _fault(path, f"it can't be read ({error.strerror})") from None
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"line {mark.line + 1}: {getattr(error, 'problem', '')}" if mark else str(error).partition("\n")[0]
        raise _fault(path, f"it is not YAML in UTF-8 ({cause})") from None
    if not isinstance(content, dict | None):
        raise _fault(path, "it must map class names to lists of sentences")
    return content or {}


def _bank(path: Path, label: str, entry: Any) -> Bank:
    fields = entry if isinstance(entry, dict) else {"sentences": entry}
    try:
        return Bank.model_validate({_snake_case(str(key)): value for key, value in fields.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise _fault(path, f"{'.'.join(map(str, (label, *first['loc'])))}: {first['msg']}") from None


def _extended(bank: Bank, more: Bank) -> Bank:
    sentences = tuple(dict.fromkeys(bank.sentences + more.sentences))
    return bank.but(**more.model_dump(exclude_unset=True) | {"sentences": sentences})


def _snake_case(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_")


def _fault(path: Path, cause: str) -> SettingsError:
    return SettingsError(f"The sentence bank {path} is wrong: {cause}.")
