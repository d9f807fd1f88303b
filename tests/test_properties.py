"""Seeded property tests: comparison, printed numbers, the wire format and the lesson reader."""

import math
import tempfile

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import LESSONS, write

from checks import printed
from checks.closeness import Closeness, narrowest, scales_of
from checks.compare import USUAL, difference, same
from checks.convert import to_plain
from checks.observation import Observation
from checks.rebuild import from_plain
from checks.show import describe, show, where_they_differ
from checks.values import MAX_DEPTH, Array, Group, walk
from grader.course.reader import read_lesson
from grader.diagnose.form import explain_form, explain_order
from grader.errors import LessonError
from grader.worker import wire

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("quick")

SHAPES = arrays.array_shapes(min_dims=1, max_dims=3, min_side=0, max_side=3)
NUMBERS = st.floats(-1e6, 1e6)
KEYS = st.one_of(st.integers(), st.text(max_size=5))
LEAVES = st.one_of(
    st.none(), st.booleans(), KEYS, st.floats(), st.binary(max_size=4), st.sets(KEYS, max_size=3),
    arrays.arrays(st.sampled_from([float, np.float32, np.uint8, int, bool]), SHAPES),
)  # fmt: skip
THINGS = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
LESSON = (LESSONS / "lesson-09/lesson.yaml").read_text("utf-8")


@given(THINGS)
def test_a_value_survives_the_wire(thing):
    sent = to_plain(thing)
    received = wire.decode_reply(wire.frame(wire.Result(Observation(sent)))[wire.HEADER_SIZE :]).seen.value
    assert same(received, sent) and same(to_plain(from_plain(received)), sent)


@given(THINGS, THINGS)
def test_any_two_values_can_be_compared_and_described(a, b):
    a, b = to_plain(a), to_plain(b)
    texts = [show(a), describe(a), explain_form(a, b, USUAL), explain_order(a, b, USUAL)]
    if found := difference(a, b):
        texts.append(where_they_differ(found, b))
    assert all(len(text) < 1000 for text in texts) and "\x1b" not in texts[0]


@given(arrays.arrays(float, arrays.array_shapes(max_dims=3, max_side=3), elements=NUMBERS), st.data())
def test_comparison_agrees_with_numpy_and_never_broadcasts(array, data):
    wanted = to_plain(array)
    assert same(to_plain((array * (1 + 1e-9)).tolist()), wanted)
    assert not same(to_plain(array[None]), wanted)
    array[abs(array) < 0.1] = 0  # Near zero, the allowance depends on the solution's other results.
    wanted, other = to_plain(array), array.copy()
    other.flat[data.draw(st.integers(0, array.size - 1))] += data.draw(st.floats(-9, 9))
    assert same(to_plain(other), wanted) == np.allclose(other, array, rtol=1e-6, atol=1e-9 * (array == 0))


@given(st.floats(-999, 999), st.integers(1, 5), st.sampled_from(["{!r}", "{:.9f}", "{:.12e}", "np.float64({!r})"]))
def test_more_digits_agree_and_another_last_digit_does_not(number, decimals, style):
    (shown,) = printed.read(f"loss: {number:.{decimals}f}")
    assert printed.shows(printed.read("loss: " + style.format(number))[0], shown)
    wrong = number + 2 * 10.0**-decimals + 3e-6 * abs(number)
    assert not printed.shows(printed.read("loss: " + style.format(wrong))[0], shown)


@given(st.text("0123456789.e-+[](), \nnaifx\r\ue000", max_size=40))
def test_any_printed_text_agrees_with_itself(text):
    for line in printed.read(text):
        assert printed.shows(msgspec.structs.replace(line), line)


@settings(max_examples=400)
@given(st.just(np.ones((1, 1, 1, 1))) | THINGS, st.data())
def test_a_damaged_reply_is_refused_or_is_usable_data(thing, data):
    body = bytearray(wire.frame(wire.Result(Observation(to_plain(thing), "text")))[wire.HEADER_SIZE :])
    body[data.draw(st.integers(0, len(body) - 1))] = data.draw(st.integers(0, 255))
    try:
        value = wire.decode_reply(body).seen.value
    except wire.BadReply:
        return
    assert same(value, value) and "\x1b" not in show(value)
    for part in walk(value):
        if isinstance(part, Array):
            assert len(part.numbers()) == math.prod(part.shape)


@given(arrays.arrays(float, SHAPES), st.integers(1, 9))
def test_a_reply_whose_array_does_not_fit_its_shape_is_refused(array, extra):
    reply = msgspec.msgpack.decode(wire.frame(wire.Result(Observation(to_plain(array))))[wire.HEADER_SIZE :])
    assert same(wire.decode_reply(msgspec.msgpack.encode(reply)).seen.value, to_plain(array))
    value = reply["seen"]["value"] if isinstance(reply["seen"], dict) else reply["seen"][0]
    value[-1] += bytes(8 * extra)
    with pytest.raises(wire.BadReply):
        wire.decode_reply(msgspec.msgpack.encode(reply))


def closeness_to(wanted, bits=64):
    return Closeness(scales=scales_of([("", wanted)], {}, max(map(abs, wanted))), bits=bits)


@given(st.lists(st.floats(1, 9), min_size=1, max_size=5), st.integers(-200, 200), st.sampled_from([1, -1]))
def test_closeness_is_the_same_in_any_unit(numbers, power, sign):
    wanted = [sign * number * 10.0**power for number in numbers]
    holds = closeness_to(wanted).holds
    for number in wanted:
        assert holds(number * (1 + 5e-7), number) and holds(number * (1 - 5e-7), number)
        assert not any(holds(other, number) for other in (0, 0.0, -number, number * 1.0001, math.nan, math.inf))


@given(st.lists(st.floats(0.1, 9), min_size=1, max_size=5), st.sampled_from([np.float16, np.float32]))
def test_a_narrow_float_is_allowed_its_rounding_and_little_more(wanted, kind):
    bits = narrowest([to_plain(np.array(wanted, kind))])
    holds = closeness_to(wanted, bits).holds
    assert bits == np.finfo(kind).bits
    assert all(holds(float(kind(n)), n) and not holds(n + 0.05 * max(wanted), n) for n in wanted)


@given(st.integers(-(10**15), 10**15), st.sampled_from([16, 32, 64]))
def test_a_count_that_is_off_by_one_is_never_close(count, bits):
    holds = Closeness(bits=bits).holds
    assert holds(float(count), count) and not holds(count + 1, count) and not holds(count - 1.0, count)


@given(st.integers(0, len(LESSON)), st.integers(0, 60), st.text(" \n\t:-[]{}&*!|>'\"#a1\0", max_size=6))
def test_a_damaged_lesson_is_read_or_reported_with_a_line(start, length, inserted):
    files = {
        f"{part}/perceptron.py": (LESSONS / "lesson-09" / part / "perceptron.py").read_bytes()
        for part in ("starter", "solution")
    }
    with tempfile.TemporaryDirectory() as folder:
        try:
            lesson = read_lesson(
                write(folder, files | {"lesson.yaml": LESSON[:start] + inserted + LESSON[start + length :]})
            )
        except LessonError as error:
            assert str(error).split("lesson.yaml:")[1].split(":")[0].isdigit()
        else:
            assert lesson.checks


def test_the_shortest_reply_that_is_nested_too_deeply_is_refused():
    def reply(depth):
        value = None
        for _ in range(depth):
            value = Group("set", (value,))
        # A forger can leave out each group's name.
        body = wire.frame(wire.Result(Observation(value)))[wire.HEADER_SIZE :]
        return body.replace(b"\x94\xa5group", b"\x93\xa5group").replace(b"\xa0", b"")

    assert wire.decode_reply(reply(MAX_DEPTH)).seen.value.kind == "set"
    with pytest.raises(wire.BadReply):
        wire.decode_reply(reply(MAX_DEPTH + 1))
