"""A first course's exercise, and a class's answers to it in the proportions of a real class.

Two in five are wrong, a third of those crash, a third have two slips, and one in a hundred never ends.
"""

import random
import re

EXAMPLES = [([1, 3], [2]), ([], [4, 5]), ([2, 2, 7], [1, 2, 9]), ([5, 6], [1, 2, 3]), ([1], [1]), ([], [])]
DRAWN = {
    "value": "merge(a, b)",
    "given": dict.fromkeys("ab", "sorted(rng.integers(0, 30, rng.integers(0, 7)).tolist())"),
}
TWO_PLACES = """def merge(a, b):
    out = []
    i = 0
    j = 0
    while i < len(a) and j < len(b):
        if a[i] <= b[j]:
            out.append(a[i])
            i += 1
        else:
            out.append(b[j])
            j += 1
    return out + a[i:] + b[j:]
"""
FROM_THE_FRONT = """def merge(a, b):
    out = []
    while a and b:
        if a[0] < b[0]:
            out = out + [a[0]]
            a = a[1:]
        else:
            out = out + [b[0]]
            b = b[1:]
    out.extend(a)
    out.extend(b)
    return out
"""
LEAST_FIRST = """def merge(a, b):
    rest = a + b
    out = []
    while rest:
        least = rest[0]
        for item in rest:
            if item < least:
                least = item
        rest.remove(least)
        out.append(least)
    return out
"""
SWAPPING = """def merge(a, b):
    out = a + b
    for i in range(len(out)):
        for j in range(len(out) - 1):
            if out[j] > out[j + 1]:
                out[j], out[j + 1] = out[j + 1], out[j]
    return out
"""
# For each way of writing it: slips that give a wrong result, and slips that crash.
STYLES = {
    TWO_PLACES: (
        [(" + b[j:]", ""), ("<= b", ">= b"), ("i = 0", "i = 1"), ("    return", "        return"), ("a[i:]", "a[j:]")],
        [(" and ", " or "), ("< len(b)", "<= len(b)"), ("append(b[j])", "add(b[j])")],
    ),
    FROM_THE_FRONT: (
        [("    out.extend(b)\n", ""), ("extend(a)", "append(a)"), ("return out", "print(out)"), ("[b[0]]", "[a[0]]")],
        [("[a[0]]", "a[0]"), (" and ", " or "), ("out = []", "out = ()")],
    ),
    LEAST_FIRST: (
        [("item < least", "item > least"), ("a + b", "list(set(a + b))"), ("    return out", "    return rest")],
        [("remove(least)", "pop(least)"), ("least = rest[0]", "least = 0"), ("out.append(least)", "out += least")],
    ),
    SWAPPING: (
        [("> out", "< out"), ("range(len(out)):", "range(1):"), ("= out[j + 1], out[j]", "= out[j + 1], out[i]")],
        [(" - 1)", ")"), ("range(len(out)):", "len(out):")],
    ),
}
# Each can be shown to be endless, as can all 32 such programs in the real classes of docs/measurements.md.
ENDLESS = [
    TWO_PLACES.replace("            j += 1\n", ""),
    FROM_THE_FRONT.replace("a = a[1:]", "a[1:]"),
    LEAST_FIRST.replace("        rest.remove(least)\n", ""),
    TWO_PLACES.replace("i += 1", "print(i)"),
]
NAMES = {
    "a": ["a", "left", "first", "xs", "lst1"],
    "b": ["b", "right", "second", "ys", "lst2"],
    "out": ["out", "result", "merged", "new_list", "answer"],
}


def answers(count):
    """Each one's source, and whether it is right. Every one differs from the others in more than its comments."""
    chance = random.Random(1)
    for number in range(count):
        source = chance.choice(list(STYLES))
        wrong, crashing = STYLES[source]
        is_right = number % 5 > 1
        if number % 100 == 0:
            source = ENDLESS[number // 100 % len(ENDLESS)]
        elif not is_right:
            slips = [chance.choice(crashing if chance.random() < 1 / 3 else wrong)]
            for old, new in dict.fromkeys(slips + ([chance.choice(wrong)] if chance.random() < 1 / 3 else [])):
                source = source.replace(old, new, 1)
        for name, others in NAMES.items():
            source = re.sub(rf"\b{name}\b", chance.choice(others), source)
        yield f"STUDENT = {number}\n\n\n{source}", is_right
