"""Pictures that are redrawn when a control moves."""

import base64
import gc
import html
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from coursekit.pictures import Picture, bundle, show

LABEL = {"style": {"description_width": "initial"}}
WIDE = {"width": "30em", "max_width": "100%"}


@dataclass(frozen=True)
class Slider:
    """A number from `low` to `high`. It is whole if `step` is."""

    label: str
    low: float
    high: float
    start: float
    step: float = 1

    def widgets(self) -> list[Any]:
        """The control's widgets. The last one holds its value."""
        import ipywidgets

        span = {"min": self.low, "max": self.high, "step": self.step, "value": self.start}
        common = {"description": self.label, "continuous_update": False, "layout": WIDE}
        if isinstance(self.step, int):
            return [ipywidgets.IntSlider(**span, **common, **LABEL)]
        decimals = len(f"{self.step:g}".partition(".")[2])
        return [ipywidgets.FloatSlider(**span, **common, **LABEL, readout_format=f".{decimals}f")]


@dataclass(frozen=True)
class Choice:
    """A slider over a list of values, such as powers of ten or names."""

    label: str
    options: Sequence[Any]
    start: Any

    def widgets(self) -> list[Any]:
        import ipywidgets

        slider = ipywidgets.SelectionSlider(
            description=self.label,
            options=list(self.options),
            value=self.start,
            continuous_update=False,
            layout={**WIDE, "width": "34em"},
            **LABEL,
        )
        return [slider]


@dataclass(frozen=True)
class Player:
    """The steps 0 to `last`, with a play button."""

    label: str
    last: int
    start: int = 0

    def widgets(self) -> list[Any]:
        import ipywidgets

        (slider,) = Slider(self.label, 0, self.last, self.start).widgets()
        buttons = ipywidgets.Play(min=0, max=self.last, value=self.start, interval=900)
        ipywidgets.jslink((buttons, "value"), (slider, "value"))
        return [buttons, slider]


def explore(draw: Callable[..., Picture], **controls: Slider | Choice | Player) -> None:
    """Show `draw(name=value, ...)` under its controls, and redraw it when one moves."""
    first = draw(**{name: control.start for name, control in controls.items()})
    # Nobody can move a slider in a notebook that nbgrader runs, and widgets can stall that run.
    if os.environ.get("NBGRADER_EXECUTION"):
        show(first)
        return

    import ipywidgets
    from IPython.display import display

    rows = {name: control.widgets() for name, control in controls.items()}
    png = first.png()
    view = ipywidgets.HTML(_image(png, first.alt))

    def redraw(change: object) -> None:
        try:
            picture = draw(**{name: row[-1].value for name, row in rows.items()})
            view.value = _image(picture.png(), picture.alt)
        except Exception as error:
            # A callback's traceback goes to a log that students never open.
            view.value = f"<pre>{html.escape(f'{type(error).__name__}: {error}')}</pre>"

    for row in rows.values():
        row[-1].observe(redraw, "value")
    _shorten_collections()
    panel = ipywidgets.VBox([*map(ipywidgets.HBox, rows.values()), view])
    # Where widgets cannot be shown, the first picture stands in for them.
    data, metadata = bundle(png, first.alt)
    display({**panel._repr_mimebundle_(), **data}, metadata=metadata, raw=True)


def _shorten_collections() -> None:
    """Drawing sets off the garbage collector, whose walk through the imported libraries takes as
    long as the drawing. Frozen objects are left out of that walk, until the next call."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def _image(png: bytes, alt: str) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img src="{source}" alt="{html.escape(alt)}" style="max-width: 100%">'
