"""The checks that every peer runs on lesson 06, besides running nn.py."""

CASES = [([7], [3], 0.5, 21.5), ([1, 2], [-3, 4], 0, 5), ([2, 0, 5], [1.5, 9, 2], -3, 10), ([1] * 4, [0.25] * 4, 1, 2)]
# A notebook has no nn.py to run, so its numbers become one more case.
NOTEBOOK_CASES = [([6, 14, 3], [0.5, 0.25, 1.4], 2, 12.7), *CASES]


def linear(miniflow, inputs, weights, bias):
    x, w, b = miniflow.Input(), miniflow.Input(), miniflow.Input()
    node = miniflow.Linear(x, w, b)
    return miniflow.forward_pass(node, miniflow.topological_sort({x: inputs, w: weights, b: bias}))
