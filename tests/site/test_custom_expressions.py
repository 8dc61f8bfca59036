"""A custom system's expressions give the same values in CSS as in Python, in every engine."""

import random
from fractions import Fraction
from math import floor

import pytest
from support import write_test_file
from tinkerpress.systems.custom.css_arithmetic import (
    LIMB_BASE,
    Arithmetic,
    Integer,
    create_constant,
    read_property,
)
from tinkerpress.systems.custom.css_expressions import CssCompiler, Die
from tinkerpress.systems.custom.css_numbers import format_css_number
from tinkerpress.systems.custom.expressions import ROLL_FUNCTIONS, ROLL_NAMES, parse_expression

RANGES = {"a": (-9, 9), "b": (0, 3), "c": (-40, 200), "price": (-999_999, 999_999)}
MAX_DICE_COUNT, SIDES = 4, 6
DICE_RANGES = {"pool": (0, MAX_DICE_COUNT)} | {f"die{n}": (1, SIDES) for n in range(MAX_DICE_COUNT)}
EDGE_CASES = [
    "a // 2",
    "c // a",
    "-4 * b // 2",
    "a and c or b",
    "a < b <= c != 0",
    "c // b if b else -1",
    "b and c // b",
    "0 < b < 12 // b",
    "count(highest) + count_at_least(a) + count(7 / 2)",
    "sum_highest(b) * 100 + sum_lowest(a)",
    "price / 2 + price / 10",
    "price * 0.125 / 3",
    "price * price * c // (price + 1)",
    "price * 1000000000000 // 999999999999",
    "(price * price - 1) // price",
    "price * price + 1 > price * price",
    "max(price * c, 1.5, a / 7) - min(price, 16777217)",
]
_READ_SCRIPT = """([assignments, names]) => assignments.map(values => {
  for (const name in values) document.body.style.setProperty("--" + name, values[name]);
  return [...document.querySelectorAll("b")].map((element, index) => {
    const style = getComputedStyle(element);
    return Object.fromEntries(names[index].map(key => [key, style.getPropertyValue("--" + key)]));
  });
})"""


def generate_expression(rng, depth):
    if depth == 0:
        return str(rng.choice([*RANGES, *RANGES, *ROLL_NAMES, 0, 1, 2, 7, 1000, 0.5, 2.25]))
    template = rng.choice(
        [
            *(f"{{}} {op} {{}}" for op in ("+", "-", "*", "*", "//", "//", "/", "and", "or")),
            *(f"{{}} {op} {{}}" for op in ("<", "<=", "==", "!=", ">", ">=")),
            *(f"{function}({{}})" for function in ROLL_FUNCTIONS),
            *(
                "-{}",
                "not {}",
                "{} < {} <= {}",
                "{} if {} else {}",
                "min({}, {})",
                "max({}, {}, {})",
            ),
        ]
    )
    operands = (generate_expression(rng, rng.randrange(depth)) for _ in range(3))
    return f"({template.format(*operands)})"


def create_compiler():
    math = Arithmetic("n")
    values = {name: read_property(name, *bounds) for name, bounds in (RANGES | DICE_RANGES).items()}
    compiler = CssCompiler(math, values)
    dice = [
        Die(values[f"die{n}"], math.is_less(create_constant(n), values["pool"]))
        for n in range(MAX_DICE_COUNT)
    ]
    compiler.bind_dice(dice, SIDES)
    return compiler


def build_roll_variables(faces):
    """Return the variables of a roll, from their definitions."""

    def sum_first(ordered, kept):
        return sum(face * min(max(kept - rank, 0), 1) for rank, face in enumerate(ordered))

    return {
        "sum": sum(faces),
        "highest": max(faces, default=0),
        "lowest": min(faces, default=0),
        "count": faces.count,
        "count_at_least": lambda low: sum(face >= low for face in faces),
        "sum_highest": lambda kept: sum_first(sorted(faces, reverse=True), kept),
        "sum_lowest": lambda kept: sum_first(sorted(faces), kept),
    }


def format_expected(value):
    hundredths = floor(abs(value) * 100 + Fraction(1, 2))
    digits = f"{hundredths // 100:,}.{hundredths % 100:02}".rstrip("0").rstrip(".")
    return "≈" * (hundredths != abs(value) * 100) + "−" * (value < 0) + digits


class CompiledExpression:
    def __init__(self, source):
        self.expression = parse_expression(source, [*RANGES, *ROLL_NAMES, *ROLL_FUNCTIONS], True)
        compiler = create_compiler()
        math, value = compiler.arithmetic, compiler.compile(self.expression.node)
        self.limb_names = [[math.export(Integer((x,), 0, 0)) for x in part.limbs] for part in value]
        self.text = format_css_number(math, value)
        self.failure_name = math.export(compiler.has_failed)
        self.properties = math.collect_properties()

    def decode(self, properties):
        """Return the value and its text from the computed `properties`, or None for a failure."""
        integers = {name: int(text) for name, text in properties.items()}
        if integers[self.failure_name]:
            return None
        parts = (
            sum(integers[name] * LIMB_BASE**index for index, name in enumerate(names))
            for names in self.limb_names
        )
        fragments = self.text.variants[integers[self.text.selector]]
        text = "".join(f if isinstance(f, str) else str(integers[f.name]) for f in fragments)
        return Fraction(*parts), text

    def compute_expected(self, values):
        faces = [values[f"die{n}"] for n in range(values["pool"])]
        try:
            value = Fraction(self.expression.evaluate(values | build_roll_variables(faces)))
        except ZeroDivisionError:
            return None
        return value, format_expected(value)


@pytest.fixture(scope="module")
def compiled_expressions():
    rng, compiled = random.Random(22), [CompiledExpression(source) for source in EDGE_CASES]
    while len(compiled) < 120:
        try:
            compiled.append(CompiledExpression(generate_expression(rng, 4)))
        except OverflowError:
            continue
    return compiled


def test_css_agrees_with_python(tab, compiled_expressions):
    names = {*RANGES, *DICE_RANGES, *(n for each in compiled_expressions for n in each.properties)}
    css = [f'@property --{n}{{syntax:"<integer>";inherits:true;initial-value:0}}' for n in names]
    for index, each in enumerate(compiled_expressions):
        declarations = "".join(f"--{name}:calc({text});" for name, text in each.properties.items())
        css.append(f"#e{index}{{{declarations}}}")
    # Each value is read from a child element, since inheritance can lose precision.
    body = "".join(f'<p id="e{n}"><b>.</b></p>' for n in range(len(compiled_expressions)))
    tab.open(write_test_file("page.html", f"<!doctype html><style>{''.join(css)}</style>{body}"))
    rng = random.Random(23)
    assignments = [
        {
            name: rng.choice([low, high, max(low, 0), *(rng.randint(low, high) for _ in range(5))])
            for name, (low, high) in (RANGES | DICE_RANGES).items()
        }
        for _ in range(25)
    ]
    read_names = [
        [
            each.failure_name,
            each.text.selector,
            *(name for part in each.limb_names for name in part),
            *{f.name for variant in each.text.variants for f in variant if not isinstance(f, str)},
        ]
        for each in compiled_expressions
    ]
    results = tab.evaluate(_READ_SCRIPT, [assignments, read_names])
    for values, row in zip(assignments, results, strict=True):
        for each, properties in zip(compiled_expressions, row, strict=True):
            assert each.decode(properties) == each.compute_expected(values), (
                each.expression.source,
                values,
            )


@pytest.mark.parametrize("template", ["({} or a)", "(c // {})", "(a < {} < c)", "(a if {} else c)"])
def test_css_size_is_linear_in_nesting_depth(template):
    def measure_css(depth):
        source = "b"
        for _ in range(depth):
            source = template.format(source)
        return sum(map(len, CompiledExpression(source).properties.values()))

    assert measure_css(24) < 2.5 * measure_css(12)


def test_value_past_the_limb_limit_raises_overflow_error():
    with pytest.raises(OverflowError):
        CompiledExpression(" * ".join(["price"] * 6))
