from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_course.agent.errors import ToolError
from react_course.tools.calculator import calculate

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

RESULTS = {
    "2^10": "1024",
    "2^3^2": "512",
    "-2^2": "-4",
    "2 * 3^2": "18",
    "2^64": "18446744073709551616",
    "1,200*2": "2400",
    "1,20,000 / 4": "30000",
    "sqrt(68,000,000)": "8246.21125124",
    "max(1,200)": "200",
    "min(100,200,300)": "100",
    "max(3, 4) * 1,000": "4000",
    "max(abs(-1,200), 5)": "1200",
    "3 × 4 ÷ 2 − 1": "5",
    " 3 x 4 = ?": "12",
    "(3 * 60 +\n 2 * 240) * 1.05": "693",
    "₹60 * 03": "180",
    "５² + √16": "29",
    "5% of 200": "10",
    "200 + 5% of 200": "210",
    "200 * (1 + 5%)": "210",
    "10 % 3": "1",
    "10%3": "1",
    "10 % -3": "-2",
    "-7 // 2": "-4",
    "7.5 % 2": "1.5",
    "200*15%-20": "10",
    "200 * 15% -20": "10",
    "200 * 15 % - 20": "10",
    "200*15%-(10+10)": "10",
    "200*15%+20": "50",
    "200*15%-100*10%": "20",
    "15% x 200": "30",
    "floor(log(1000,10))": "3",
    "ceil(log(125, 5))": "3",
    "floor(1000^(1/3))": "10",
    "ceil(sqrt(2)^2)": "2",
    "log(1000, 10) // 1": "3",
    "log(1000, 10) % 1": "0",
    "(11 * pi) % pi": "0",
    "round(log(1000, 10) / 2)": "2",
    "floor(sin(10 * pi))": "0",
    "sin(1e-20)": "1e-20",
    "floor(log(999999999, 10))": "8",
    "floor(3 - 1e-20)": "2",
    "0.1 + 0.2": "0.3",
    "0.1 + 0.2 - 0.3": "0",
    "sqrt(2)^2 - 2": "0",
    "floor(1 / 3 * 3)": "1",
    "1 / 3": "0.333333333333",
    "1e-5": "0.00001",
    "12345678901.25 * 1": "12345678901.25",
    "sin(pi) + COS(0)": "1",
    "log(8, 2) + log(e)": "4",
    "round(2.5)": "3",
    "round(-2.675, 2)": "-2.68",
    "pow(4, 0.5)": "2",
}
REFUSALS = {
    "9**9**9": "too large",
    "pow(10, 10^10)": "too large",
    "1e999": "too large",
    "round(1, 10^9)": "no real result",
    "(1).real": "not allowed",
    "().__class__": "not allowed",
    "open(1)": "not allowed",
    "[1] * 9": "not allowed",
    "1 << 9999": "not allowed",
    "True + 1": "not allowed",
    "'a' * 9": "not arithmetic",
    "3 # 4": "not arithmetic",
    "3 kg * 60": "not arithmetic",
    "2j": "not arithmetic",
    "": "not arithmetic",
    "(" * 240 + "1" + ")" * 240: "not arithmetic",
    "-" * 400 + "1": "deep",
    "1+" * 400: "longer than",
    "1 / 0": "by zero",
    "sqrt(-1)": "no real result",
    "(-8)^0.5": "no real result",
    "sqrt(1, 2)": "too many",
    "2(3 + 4)": "to multiply",
    "1,5 * 2": "not a comma",
    "max(1,200, 900)": "one number or several",
    "round(1,234.5)": "one number or several",
    "200 + 5%": "is of",
    "200-15%-20": "is of",
    "15% 200": "percentage or a remainder",
    "200*(10+5)%-20": "percentage or a remainder",
    "1 % 0": "by zero",
}


@pytest.mark.parametrize("expression", RESULTS)
def test_results(expression):
    assert calculate(expression) == RESULTS[expression]


@pytest.mark.parametrize("expression", REFUSALS, ids=lambda expression: expression[:20])
def test_refusals(expression):
    with pytest.raises(ToolError, match=REFUSALS[expression]):
        calculate(expression)


def test_rounding_error_never_moves_a_whole_number():
    for base in range(2, 30):
        for n in range(1, 8):
            assert {calculate(f"{f}(log({base**n}, {base}))") for f in ("floor", "ceil")} == {str(n)}
            assert {calculate(f"{f}({base**n} ^ (1/{n}))") for f in ("floor", "ceil")} == {str(base)}


def join(parts):
    (left, a), sign, (right, b) = parts
    return f"({left} {sign} {right})", {"+": a + b, "−": a - b, "×": a * b}[sign]


numbers = st.integers(0, 10**7).map(lambda cents: (f"{cents / 100:,.2f}", Fraction(cents, 100)))
sums = st.recursive(
    numbers, lambda inner: st.tuples(inner, st.sampled_from("+−×"), inner).map(join), max_leaves=6
)


@seeded
@given(sums)
def test_agrees_with_exact_arithmetic(sum_and_value):
    text, value = sum_and_value
    assert abs(Fraction(calculate(text)) - value) <= abs(value) / 10**11


@seeded
@given(
    st.lists(st.sampled_from([*"0129.,+-*/^%() e√²x\0", "max(", "round(", "log(", "pi"])).map("".join)
    | st.text()
)
def test_gives_a_number_or_a_tool_error(text):
    try:
        result = calculate(text)
    except ToolError as error:
        assert str(error)
    else:
        assert abs(float(result)) <= 1e300
