"""A figure with the sentence that describes it, and showing the two in a notebook."""

import io
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Picture:
    figure: "Figure"
    alt: str  # what a screen reader says in its place

    def png(self) -> bytes:
        buffer = io.BytesIO()
        self.figure.savefig(buffer, format="png", metadata={"Software": None})
        return buffer.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return bundle(self.png(), self.alt)


def bundle(png: bytes, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A picture in the form that Jupyter displays: its data, and their metadata."""
    return {"image/png": png, "text/plain": alt}, {"image/png": {"alt": alt}}


def show(picture: Picture) -> None:
    from IPython.display import display

    display(picture)
