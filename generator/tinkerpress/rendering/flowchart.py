"""Lay out the boxes and arrows of a diagram, narrow enough for a phone."""

from textwrap import wrap
from typing import NamedTuple

from tinkerpress.engine.content import Diagram, Step
from tinkerpress.formatting import insert_no_break_spaces
from tinkerpress.i18n import gettext

from .charts import Label, create_svg_path

_LINE_HEIGHT, _PADDING, _BRANCH_X, _MARGIN = 15, 7, 10, 2
_CHARACTER_WIDTH = 6.1  # a generous mean width of one character


class Box(NamedTuple):
    x: float
    y: float
    width: float
    lines: list[tuple[str, bool]]  # the text, and whether it is the title
    main: bool
    # The label of the incoming arrow.
    arrow_label: Label | None = None

    @property
    def height(self) -> float:
        return len(self.lines) * _LINE_HEIGHT + 2 * _PADDING

    @property
    def labels(self) -> list[Label]:
        """The positioned lines of text, in reading order."""
        lines = [
            Label(self.x + _PADDING + 1, self.y + _PADDING / 2 + _LINE_HEIGHT * n, text, bold=bold)
            for n, (text, bold) in enumerate(self.lines, 1)
        ]
        return [self.arrow_label, *lines] if self.arrow_label else lines


class Arrow(NamedTuple):
    points: list[tuple[float, float]]

    @property
    def shaft(self) -> str:
        """The line, as an SVG path."""
        return create_svg_path(self.points)

    @property
    def head(self) -> str:
        """The tip, which points down or to the right, as an SVG path."""
        (before, _), (x, y) = self.points[-2:]
        return f"M{x} {y}l-3.5-7h7z" if x == before else f"M{x} {y}l-7-3.5v7z"


class Flowchart(NamedTuple):
    diagram: Diagram
    boxes: list[Box]
    arrows: list[Arrow]
    width: int
    height: float

    @property
    def view(self) -> str:
        """The SVG viewBox."""
        width, height = self.size
        return f"{-_MARGIN} {-_MARGIN} {width} {height}"

    @property
    def description(self) -> str:
        """The alternative text: every step and exit, in order."""
        parts = []
        for step in self.diagram.steps:
            faces = gettext("On {rolls}", rolls=step.rolls) if step.faces else ""
            parts += [faces, step.title, step.text]
            parts += [text for branch in step.exits for text in branch]
            parts.append(step.then)
        return " ".join(part if part[-1] in ".?" else f"{part}." for part in parts if part)

    @property
    def size(self) -> tuple[float, float]:
        """The width and height in pixels, including a margin for the outer strokes."""
        return self.width + 2 * _MARGIN, self.height + 2 * _MARGIN

    def rewrap(self, width: int, step_fraction: float = 0.5) -> Flowchart:
        """Return the same diagram, with its text wrapped to another width."""
        return layout_flowchart(self.diagram, width, step_fraction)


def _create_box(left: float, right: float, title: str, text: str, main: bool) -> Box:
    """Return a box at y = 0, with `title` and `text` wrapped to fit its width."""
    max_line_length = int((right - left - 2 * _PADDING) / _CHARACTER_WIDTH)
    lines = [(line, True) for line in wrap(title, max_line_length - 2)]
    lines += [
        (line.replace("\N{NO-BREAK SPACE}", " "), False)
        for line in wrap(insert_no_break_spaces(text), max_line_length)
    ]
    return Box(left, 0, right - left, lines, main)


def _layout_step(
    step: Step, top: float, left: float, width: int, split_x: int
) -> tuple[list[Box], list[Arrow], float]:
    """Return the boxes of `step` and its exits, their arrows, and the bottom y coordinate."""
    step_right, exit_left = split_x - 8, split_x + 16
    main = _create_box(left, step_right, step.title, step.text, True)
    exits = [_create_box(exit_left, width, label, text, False) for label, text in step.exits]
    stack_height = sum(branch.height + 5 for branch in exits) - 5
    height = max(main.height, stack_height)
    middle, y, bend = top + height / 2, top + (height - stack_height) / 2, step_right + 9
    boxes, arrows = [main._replace(y=middle - main.height / 2)], []
    for branch in exits:
        boxes.append(branch._replace(y=y))
        center_y = y + branch.height / 2
        arrows.append(
            Arrow([(step_right, middle), (bend, middle), (bend, center_y), (exit_left, center_y)])
        )
        y += branch.height + 5
    return boxes, arrows, top + height


def layout_flowchart(diagram: Diagram, width: int = 360, step_fraction: float = 0.5) -> Flowchart:
    """Return the diagram laid out from top to bottom, `width` pixels wide.

    The steps take `step_fraction` of the width, and their exits the rest.
    """
    boxes: list[Box] = []
    arrows: list[Arrow] = []
    top, bottom, label = 0.0, 0.0, ""
    previous: Box | None = None
    for step in diagram.steps:
        row_boxes, exits, bottom = _layout_step(
            step, top, 44 if step.faces else 0, width, int(width * step_fraction)
        )
        main = row_boxes[0]
        if step.faces:
            center_y = main.y + main.height / 2
            points = [
                (_BRANCH_X, boxes[0].y + boxes[0].height),
                (_BRANCH_X, center_y),
                (main.x, center_y),
            ]
            faces = Label(_BRANCH_X + 4, center_y - 6, step.rolls)
            arrows.append(Arrow(points))
            row_boxes[0] = main._replace(arrow_label=faces)
        elif previous:
            x, start = 40, previous.y + previous.height
            arrow_label = Label(x + 8, (start + main.y) / 2 + 4, label) if label else None
            arrows.append(Arrow([(x, start), (x, main.y)]))
            row_boxes[0] = main._replace(arrow_label=arrow_label)
        boxes += row_boxes
        arrows += exits
        previous, label = main if step.leads_to_next else None, step.then
        top = max(bottom + 10, main.y + main.height + (26 if label else 18))
    return Flowchart(diagram, boxes, arrows, width, bottom)
