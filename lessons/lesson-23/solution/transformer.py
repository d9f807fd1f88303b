"""A transformer that writes. Your parts are LayerNorm.forward, Block.forward, Transformer.forward and stretches.

    python transformer.py                  trains it, saves it in writer.npz, and shows what it writes
    python transformer.py the rabbit       loads writer.npz, and carries on from your words

ready_trained.npz holds rounded weights from a run with another seed, for the lesson's plot.
The text is by Lewis Carroll. See CREDITS.txt.
"""

import sys
import textwrap
from pathlib import Path

import numpy as np
from attention import Attention
from book import ALPHABET, read_book, tidy
from functions import cross_entropy
from language import Embedding, write
from layers import MLP, Adam, Linear, Module, load, save, train_step
from tensor import Tensor

STEPS = 1500
SAVED = Path(__file__).with_name("writer.npz")


class LayerNorm(Module):
    def __init__(self, width):
        self.gain = Tensor(np.ones(width))
        self.bias = Tensor(np.zeros(width))

    def forward(self, x):
        """Give each vector along the last axis a mean of 0 and a spread of 1. Then apply the gain and the bias."""
        centred = x - x.mean(axis=-1, keepdims=True)
        variance = (centred * centred).mean(axis=-1, keepdims=True)
        return centred / (variance + 1e-5) ** 0.5 * self.gain + self.bias


class Block(Module):
    def __init__(self, width, heads, rng):
        self.norm1 = LayerNorm(width)
        self.attention = Attention(width, heads, rng)
        self.norm2 = LayerNorm(width)
        self.mlp = MLP([width, 3 * width, width], rng)

    def forward(self, x):
        """Add what attention reads, then what the MLP makes of it. The shape stays (n, length, width)."""
        x = x + self.attention(self.norm1(x))
        return x + self.mlp(self.norm2(x))


class Transformer(Module):
    def __init__(self, rng, context=24, width=48, heads=4, blocks=2, characters=None):
        characters = characters or len(ALPHABET)
        self.context = context  # the longest text that it can read
        self.embedding = Embedding(characters, width, rng)
        self.positions = Embedding(context, width, rng)
        self.blocks = [Block(width, heads, rng) for _ in range(blocks)]
        self.norm = LayerNorm(width)
        self.output = Linear(width, characters, rng)

    def forward(self, X):
        """From ids, with shape (n, length), to scores for the next id at every position: (n, length, characters)."""
        n, length = X.shape
        x = self.embedding(X) + self.positions(np.arange(length))
        for block in self.blocks:
            x = block(x)
        return self.output(self.norm(x))

    def next_scores(self, ids):
        """A flat array of scores for what follows a list of ids. `write` calls this."""
        return self(np.array([ids[-self.context :]])).data[0, -1]


def stretches(ids, starts, length):
    """Return two arrays with a row for each start: `length` ids from there on, and the id that follows each one."""
    places = starts.reshape(-1, 1) + np.arange(length)
    return ids[places], ids[places + 1]


def learn(model, steps, rng):
    """Train on the book, and report five times on the way."""
    ids, new_ids = read_book()
    new_X, new_labels = stretches(new_ids, np.arange(0, len(new_ids) - model.context, model.context), model.context)
    optimiser = Adam(model.parameters(), 0.01)
    losses = []
    for step in range(1, steps + 1):
        optimiser.rate = 0.01 * min(step / 50, 1 - step / steps)  # Start gently, and slow down to settle.
        X, labels = stretches(ids, rng.integers(0, len(ids) - model.context, 16), model.context)
        losses.append(train_step(model, optimiser, X, labels))
        if step in (steps // 50, steps // 10, steps // 3, 2 * steps // 3, steps):
            new_loss = cross_entropy(model(new_X), new_labels).data
            print(f"step {step} of {steps}   loss {np.mean(losses[-20:]):.2f}   on new text {new_loss:.2f}")
            print("   ", write(model, "alice ", 64, 0.7, rng), flush=True)


def main():
    rng = np.random.default_rng(0)
    model = Transformer(rng)
    x = model.embedding(np.array([[1, 2]]))
    if (
        model.norm(x) is None
        or model.blocks[0](x) is None
        or model(np.array([[1, 2]])) is None
        or stretches(np.arange(3), np.array([0]), 2) is None
    ):
        print("Finish steps 1 to 4 to see your transformer learn to write.")
        return
    start = tidy(" ".join(sys.argv[1:]))
    if start and SAVED.exists():
        load(model, SAVED)
        rng = np.random.default_rng()  # a different story each time
    else:
        print(f"Training {sum(tensor.data.size for tensor in model.parameters()):,} numbers. Allow up to a minute.\n")
        learn(model, STEPS, rng)
        save(model, SAVED)
        print(f"\nSaved in {SAVED.name}. Now give it your own words: python transformer.py the rabbit\n")
    print(textwrap.fill(write(model, start or "alice", 500, 0.55, rng), 74))


if __name__ == "__main__":
    main()
