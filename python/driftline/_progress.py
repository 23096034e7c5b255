"""Draws a training's progress on one line of standard error."""

import sys
import time

from ._reports import Progress

_CELLS = 16


class ProgressBar:
    def __init__(self) -> None:
        self._began = self._shown = time.monotonic()
        self._width = 0
        # A log would keep every redrawing.
        live = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._pause = 0.1 if live else 1.0

    def show(self, progress: Progress) -> None:
        now = time.monotonic()
        if now - self._shown < self._pause:
            return
        self._shown = now
        step, steps = progress["step"], progress["steps"]
        left = (now - self._began) / max(step, 1) * (steps - step)
        bar = "#" * (_CELLS * step // max(steps, 1))
        self._draw(f"[{bar:-<{_CELLS}}] {step}/{steps}, {left:.0f} s left")

    def clear(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(f"\r{line:<{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)
