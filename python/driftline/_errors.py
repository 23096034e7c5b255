"""Refusals and notes, with their options spelt as Python takes them."""

import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Literal

ErrorCode = Literal["bad_table", "bad_option", "bad_model", "limit", "diverged", "stopped"]

_OPTION = re.compile(r"`([a-z_]+)(?:=([^`]*))?`")


class DriftlineError(Exception):
    """Everything that Driftline refuses is raised as this, with a message that names the cause."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    @property
    def options(self) -> list[str]:
        """The options that the message names, such as "date_order"."""
        return list(dict.fromkeys(name for name, _ in _OPTION.findall(self.message)))


class DriftlineWarning(UserWarning):
    """A note on a result, such as a value that was set aside or a forecast past the horizon."""


def spelled(message: str) -> str:
    """Turns the core's `date_order=day-first` into `date_order="day-first"`."""

    def spell(option: re.Match[str]) -> str:
        name, value = option.groups()
        if value in ("true", "false"):
            return f"`{name}={value.title()}`"
        is_literal = not value or re.fullmatch(r'".*"|-?[\d.]+', value)
        return option[0] if is_literal else f'`{name}="{value}"`'

    return _OPTION.sub(spell, message)


def from_core(code: ErrorCode, message: bytes) -> DriftlineError:
    """The bindings call this. A message may quote bytes of a table that are not text."""
    return DriftlineError(code, spelled(message.decode(errors="replace")))


def warn(notes: Iterable[str]) -> None:
    """Shows each note as a warning from the user's own line."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, DriftlineWarning, stacklevel=level)
