"""A model that guesses the next character. Your parts are examples, Embedding.forward, CharModel.forward,
chances and write.

The text is by Lewis Carroll. See CREDITS.txt.
"""

import textwrap

import numpy as np
from book import ALPHABET, decode, encode, read_book
from functions import cross_entropy, pick, softmax
from layers import MLP, Adam, Module, train
from tensor import Tensor


def examples(ids, context):
    """Return two arrays of integers: a row for each run of `context` ids, and the id that follows each run."""
    X = np.array([ids[start : start + context] for start in range(len(ids) - context)])
    return X, ids[context:]


class Embedding(Module):
    def __init__(self, count, width, rng):
        self.table = Tensor(rng.normal(0, 0.3, (count, width)))  # a row for each id

    def forward(self, ids):
        """Return a tensor with the table's row in place of each id. `ids` is an array of any shape."""
        return pick(self.table, ids)


class CharModel(Module):
    def __init__(self, context, width, hidden, rng, characters=None):
        characters = characters or len(ALPHABET)
        self.context = context
        self.embedding = Embedding(characters, width, rng)
        self.mlp = MLP([context * width, hidden, characters], rng)

    def forward(self, X):
        """From ids, with shape (n, context), to scores, with shape (n, characters)."""
        vectors = self.embedding(X)
        return self.mlp(vectors.reshape(len(X), -1))

    def next_scores(self, ids):
        """A flat array of scores for what follows a list of ids. A list that is too short is padded with spaces."""
        padded = [0] * self.context + list(ids)
        return self(np.array([padded[-self.context :]])).data[0]


def chances(scores, temperature):
    """Return a plain array of probabilities, from a flat array of scores."""
    return softmax(Tensor(scores / temperature)).data


def write(model, start, length, temperature, rng):
    """Return the text `start`, followed by `length` characters that the model draws one by one."""
    ids = list(encode(start))
    for _ in range(length):
        probs = chances(model.next_scores(ids), temperature)
        ids.append(rng.choice(len(probs), p=probs))
    return decode(ids)


def main():
    ids, new_ids = read_book()
    print(f"The book begins: {decode(ids[:50])}...")
    rng = np.random.default_rng(0)
    model = CharModel(5, 12, 128, rng)
    if (
        examples(ids[:9], 5) is None
        or model.embedding(ids[:9]) is None
        or model(ids[None, :5]) is None
        or chances(np.zeros(2), 1) is None
        or write(model, "a", 1, 1, rng) is None
    ):
        print("Finish steps 1 to 5 to see your model learn to write.")
        return
    X, labels = examples(ids, model.context)
    new_X, new_labels = examples(new_ids, model.context)
    optimiser = Adam(model.parameters(), 0.005)
    for steps in 0, 30, 300, 3000:
        train(model, optimiser, X, labels, steps - optimiser.t, rng, size=128)
        print(f"\nAfter {steps} steps, the loss on new text is {cross_entropy(model(new_X), new_labels).data:.2f}:")
        print(textwrap.fill(write(model, "alice ", 200, 0.7, rng), 74))


if __name__ == "__main__":
    main()
