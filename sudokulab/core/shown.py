"""The one import that goes upwards: from a thing to its picture, when a notebook asks for it."""


class Shown:
    """Shows itself in Jupyter, by its view in `sudokulab.display.notebook`."""

    def _repr_html_(self) -> str:
        from sudokulab.display.notebook import as_html

        return as_html(self)

    def _repr_svg_(self) -> str | None:
        return None


class Pictured(Shown):
    """Its view has a picture, which it also offers alone."""

    def _repr_svg_(self) -> str | None:
        from sudokulab.display.notebook import as_svg

        return as_svg(self)
