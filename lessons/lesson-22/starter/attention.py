"""Choosing what to read. Your parts are even_shares, match, look_back, split_heads and Attention.forward."""

import numpy as np
from functions import softmax
from language import Embedding
from layers import Adam, Linear, Module, accuracy, train
from tensor import Tensor


def even_shares(length):
    """Return a square array whose row i shares 1 evenly among the columns 0 to i."""
    # Step 1: write your code here.


def match(queries, keys):
    """Score each query against each key. From two tensors of shape (..., length, width) to (..., length, length)."""
    width = queries.shape[-1]
    # Step 2: write your code here.


def look_back(scores):
    """Turn a tensor of scores, of shape (..., length, length), into shares. No row gives any to a later column."""
    length = scores.shape[-1]
    # Step 3: write your code here.


def split_heads(x, heads):
    """From shape (n, length, width) to (n, heads, length, width // heads)."""
    n, length, width = x.shape
    # Step 4: write your code here.


def join_heads(x):
    """Undo split_heads."""
    n, heads, length, part = x.shape
    return x.swapaxes(1, 2).reshape(n, length, heads * part)


class Attention(Module):
    def __init__(self, width, heads, rng):
        self.heads = heads
        self.query = Linear(width, width, rng)
        self.key = Linear(width, width, rng)
        self.value = Linear(width, width, rng)
        self.output = Linear(width, width, rng)

    def forward(self, x):
        """What each position reads from itself and those before it. Both shapes are (n, length, width)."""
        # Step 5: write your code here.


# A game for one head: at each position in a row of digits, name the largest so far.


class Player(Module):
    def __init__(self, rng):
        self.embedding = Embedding(10, 16, rng)
        self.attention = Attention(16, 1, rng)
        self.output = Linear(16, 10, rng)

    def forward(self, digits):
        return self.output(self.attention(self.embedding(digits)))

    def shares(self, digits):
        """Where each position looks, for one list of digits."""
        x = self.embedding(np.array(digits))
        return look_back(match(self.attention.query(x), self.attention.key(x))).data


def game(n, rng):
    """n rows of eight digits, and the right answer at each position."""
    digits = rng.integers(0, 10, (n, 8))
    return digits, np.maximum.accumulate(digits, axis=1)


def show(digits, shares):
    print("    " + "".join(f"{digit:5}" for digit in digits))
    for digit, row in zip(digits, shares, strict=True):
        print(f"{digit:3} " + "".join(f"{share:5.0%}" if share >= 0.005 else "    ." for share in row))


def main():
    digits = [2, 1, 4, 0, 3, 7, 5, 6]
    if even_shares(8) is None:
        print("Finish step 1 to see a table of shares.")
        return
    print("Even shares. Each row shows how much one position reads from each of the others:")
    show(digits, even_shares(8))
    rng = np.random.default_rng(0)
    player = Player(rng)
    x = Tensor(np.ones((1, 16, 16)))
    if match(x, x) is None or look_back(x) is None or split_heads(x, 1) is None or player.attention(x) is None:
        print("Finish steps 2 to 5 to see attention learn where to look.")
        return
    train(player, Adam(player.parameters(), 0.01), *game(2000, rng), 300, rng)
    print(f"\nAfter training, it names the largest digit so far {accuracy(player, *game(500, rng)):.0%} of the time:")
    show(digits, player.shares(digits))


if __name__ == "__main__":
    main()
