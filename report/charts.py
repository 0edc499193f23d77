"""Charts as inline SVG: no script, no style attribute, and labels that stay text."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from .numbers import Estimate, known, number

Series = Mapping[str, Sequence[tuple[float, float | None]]]
"""Points by the name of their series. A y of None is a gap."""

# Told apart with any common colour blindness, and dark enough for a thin line on white.
COLOURS = ("#1f6f8b", "#c8641b", "#2e8b62", "#a64d8a", "#7a6a1f", "#5b6ee1", "#b3261e", "#59636e")
_GRID, _FAINT = "#e3e1db", "#59636e"
_WIDTH, _HEIGHT, _ROW, _LETTER = 640, 300, 26, 6.8
_LONGEST_LABEL = 36


@dataclass(frozen=True)
class Chart:
    title: str
    width: float
    height: float
    shapes: Sequence[Markup]
    legend: Sequence[str] = ()

    def __html__(self) -> Markup:
        keys = (
            Markup(
                '<span><svg width="10" height="10" aria-hidden="true">{}</svg> {}</span>'
            ).format(shape("circle", cx=5, cy=5, r=5, fill=colour), name)
            for name, colour in zip(self.legend, itertools.cycle(COLOURS))
        )
        return Markup(
            '<figure class="chart"><figcaption>{0}</figcaption><div class="scroll" tabindex="0">'
            '<svg role="img" aria-label="{0}" width="{1:.0f}" viewBox="0 0 {1:.0f} {2:.0f}" '
            'font-size="12">{3}</svg></div><p class="legend">{4}</p></figure>'
        ).format(
            self.title, self.width, self.height, Markup().join(self.shapes), Markup().join(keys)
        )


@dataclass(frozen=True)
class _Axis:
    """Maps values to pixels, between round ticks that enclose them."""

    ticks: list[float]
    first_px: float
    last_px: float

    @classmethod
    def around(cls, values: Iterable[float | None], first_px: float, last_px: float) -> _Axis:
        present = [value for value in map(known, values) if value is not None] or [0.0]
        low, high = min(present), max(present)
        if math.isclose(low, high, abs_tol=1e-9):
            high = low + max(1.0, abs(low))
        unit = 10 ** math.floor(math.log10((high - low) / 6))
        step = next(unit * size for size in (1, 2, 5, 10, 20) if (high - low) / (unit * size) <= 6)
        steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
        return cls([at * step for at in steps], first_px, last_px)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.first_px + share * (self.last_px - self.first_px)


def shape(tag: str, content: str = "", **attributes: object) -> Markup:
    """One SVG element. Its content and attributes are escaped."""
    pairs = Markup().join(
        Markup(' {}="{}"').format(
            name.replace("_", "-"), round(value, 1) if isinstance(value, float) else value
        )
        for name, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(tag, pairs, content)


def bars(
    title: str, values: Mapping[str, float | Estimate | None], *, reference: float | None = None
) -> Chart:
    """A bar from zero for each label, with its interval; `reference` draws a dashed baseline."""
    rows = [one if isinstance(one, tuple) else Estimate(one) for one in values.values()]
    left, bottom = _margin(values), _ROW * len(rows) + 4
    x = _Axis.around([0, reference, *itertools.chain(*rows)], left, _WIDTH - 70)
    shapes = [mark for tick in x.ticks for mark in _upright(x(tick), 0, bottom, f"{tick:g}")]
    for at, (name, (value, low, high)) in enumerate(zip(values, rows, strict=True)):
        y = _ROW * at + 15
        shapes += [_label(name, left - 8, y, "end"), _label(number(value), _WIDTH - 4, y, "end")]
        if (value := known(value)) is not None:
            start, width = min(x(0), x(value)), abs(x(value) - x(0))
            colour = COLOURS[value < 0]
            shapes.append(shape("rect", x=start, y=y - 8, width=width, height=16, fill=colour))
        if (low := known(low)) is not None and (high := known(high)) is not None:
            whisker = f"M{x(low):.1f} {y - 4}v8m0 -4H{x(high):.1f}m0 -4v8"
            shapes.append(shape("path", d=whisker, stroke="#1c2329", fill="none"))
    if reference is not None:
        shapes.append(_dashed(x(reference), 0, x(reference), bottom))
    return Chart(title, _WIDTH, bottom + 22, shapes)


def lines(
    title: str,
    series: Series,
    *,
    x_label: str = "",
    y_label: str = "",
    y_range: Sequence[float] = (),
    x_names: Mapping[float, str] | None = None,
    diagonal: bool = False,
    joined: bool = True,
) -> Chart:
    """`y_range` is always in view; `x_names` replaces the numbers along x, with dates say."""
    xs = [at for points in series.values() for at, _ in points]
    ys = [*y_range, *(value for points in series.values() for _, value in points)]
    x = _Axis.around(xs + ys if diagonal else xs, 60, _WIDTH - 36)
    y = _Axis.around(xs + ys if diagonal else ys, _HEIGHT - 44, 10)
    shapes = _frame(x, y, x_label, y_label, x_names or {tick: f"{tick:g}" for tick in x.ticks})
    if diagonal:
        shapes.append(_dashed(x.first_px, y.first_px, x.last_px, y.last_px))
    for points, colour in zip(series.values(), itertools.cycle(COLOURS)):
        for _, stretch in itertools.groupby(points, lambda point: known(point[1]) is None):
            run = [(x(at), y(v)) for at, value in stretch if (v := known(value)) is not None]
            if joined and run:
                path = " ".join(f"{px:.1f},{py:.1f}" for px, py in run)
                shapes.append(
                    shape("polyline", points=path, fill="none", stroke=colour, stroke_width=2)
                )
            opacity = 1 if joined else 0.6
            shapes += [
                shape("circle", cx=px, cy=py, r=3, fill=colour, opacity=opacity) for px, py in run
            ]
    return Chart(title, _WIDTH, _HEIGHT, shapes, list(series) if len(series) > 1 else ())


def scatter(
    title: str, series: Series, *, x_label: str = "", y_label: str = "", diagonal: bool = False
) -> Chart:
    """`diagonal` draws y = x, on equal axes."""
    return lines(title, series, x_label=x_label, y_label=y_label, diagonal=diagonal, joined=False)


def heatmap(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    values: Sequence[Sequence[float | None]],
) -> Chart:
    """A confusion or correlation matrix: darker is further from zero, and orange is negative."""
    left, top, cell = _margin(rows), 0.72 * _margin(columns), 48
    largest = max((abs(known(value) or 0) for row in values for value in row), default=0) or 1
    shapes = []
    for at, name in enumerate(columns):
        x = left + cell * (at + 0.5)
        shapes.append(_label(name, x, top - 8, "start", transform=f"rotate(-45 {x} {top - 8})"))
    for down, (name, row) in enumerate(zip(rows, values, strict=True)):
        y = top + _ROW * down
        shapes.append(_label(name, left - 8, y + 13, "end"))
        for at, value in enumerate(map(known, row)):
            x, depth = left + cell * at, f"{0.04 + 0.6 * abs(value or 0) / largest:.2f}"
            colour = COLOURS[(value or 0) < 0]
            shapes += [
                shape("rect", x=x, y=y, width=cell - 2, height=24, fill=colour, opacity=depth),
                _label(number(value, 2), x + cell / 2 - 1, y + 13, "middle"),
            ]
    return Chart(title, left + cell * len(columns) + top, top + _ROW * len(rows), shapes)


def _frame(
    x: _Axis, y: _Axis, x_label: str, y_label: str, x_names: Mapping[float, str]
) -> list[Markup]:
    shapes = [
        _label(x_label, (x.first_px + x.last_px) / 2, _HEIGHT - 8, "middle", whole=True),
        _label(y_label, -y.first_px / 2, 10, "middle", whole=True, transform="rotate(-90)"),
    ]
    for tick, name in list(x_names.items())[:: math.ceil(len(x_names) / 8)]:
        shapes += _upright(x(tick), y.last_px, y.first_px, name)
    for tick in y.ticks:
        shapes += [
            shape("line", x1=x.first_px, x2=x.last_px, y1=y(tick), y2=y(tick), stroke=_GRID),
            _label(f"{tick:g}", x.first_px - 8, y(tick), "end", fill=_FAINT),
        ]
    return shapes


def _upright(x: float, top: float, bottom: float, name: str) -> list[Markup]:
    line = shape("line", x1=x, x2=x, y1=top, y2=bottom, stroke=_GRID)
    return [line, _label(name, x, bottom + 12, "middle", fill=_FAINT)]


def _dashed(x1: float, y1: float, x2: float, y2: float) -> Markup:
    return shape("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=_FAINT, stroke_dasharray="4 3")


def _label(
    text: str, x: float, y: float, anchor: str, whole: bool = False, **attributes: object
) -> Markup:
    if not whole and len(text) > _LONGEST_LABEL:
        text = text[: _LONGEST_LABEL - 1] + "…" + shape("title", text)
    return shape("text", text, x=x, y=y + 4, text_anchor=anchor, **attributes)


def _margin(labels: Iterable[str]) -> float:
    return 16 + _LETTER * min(max(map(len, labels), default=0), _LONGEST_LABEL)
