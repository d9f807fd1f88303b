"""Functions on tensors. Your parts are relu, exp, log, pick, softmax and cross_entropy."""

import numpy as np
from tensor import Tensor


def tanh(x):
    """The pattern to follow: work out the result, say how slopes go back, and return a new tensor."""
    out = np.tanh(x.data)

    def back(grad):
        return [grad * (1 - out**2)]

    return Tensor(out, [x], back)


def relu(x):
    """Keep the positive entries, and turn the others into 0."""

    # Step 1: write your code here.


def exp(x):
    """e to the power of each entry."""
    # Step 2: write your code here.


def log(x):
    """The natural log of each entry."""

    # Step 2: write your code here.


def pick(x, index):
    """The entries x.data[index], as a tensor. Any index that numpy takes will do."""

    # Step 3: write your code here.


def softmax(scores):
    """Turn scores into probabilities that add up to 1 along the last axis."""
    # Step 4: write your code here.


def cross_entropy(scores, labels):
    """The loss for bare scores, as a tensor that holds one number."""
    scores = scores.reshape(-1, scores.shape[-1])  # a row for each example, however they were stacked
    labels = np.ravel(labels)  # a label for each row
    # Step 5: write your code here.


if __name__ == "__main__":
    x = Tensor([0.5, 1.0, 2.0])
    print("x =", x.data)
    for step, function in [(0, tanh), (1, relu), (2, exp), (2, log)]:
        y = function(x)
        if y is None:
            print(f"Finish step {step} to see {function.__name__}.")
        else:
            y.backward()
            print(f"{function.__name__:4}  gives {y.data.round(3)!s:24} with slopes {x.grad.round(3)}")
    scores = Tensor([[2.0, 1.0, 0.0]])
    if pick(x, [0]) is None or softmax(scores) is None or cross_entropy(scores, [1]) is None:
        print("Finish steps 3 to 5 to see three scores learn.")
    else:
        print("\nThree scores learn that the middle class is the right one:")
        for _ in range(8):
            loss = cross_entropy(scores, [1])
            loss.backward()
            print(f"loss {loss.data:.3f}   probabilities {softmax(scores).data[0].round(2)}")
            scores.data -= scores.grad
