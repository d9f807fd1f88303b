"""Layers, and ways to train them. Your parts are Linear, MLP.forward, both step methods, train_step, save and load."""

import numpy as np
from functions import cross_entropy, relu
from tensor import Tensor


class Module:
    """A part of a network. It keeps its tensors, and its smaller parts, as attributes."""

    def __call__(self, x):
        """Lets you write layer(x) for layer.forward(x)."""
        return self.forward(x)

    def named_parameters(self):
        """A dict of every tensor in this part, under names such as "layers.0.bias"."""
        found = {}
        for name, value in vars(self).items():
            parts = {f"{name}.{i}": item for i, item in enumerate(value)} if isinstance(value, list) else {name: value}
            for label, part in parts.items():
                if isinstance(part, Tensor):
                    found[label] = part
                elif isinstance(part, Module):
                    found |= {f"{label}.{inner}": tensor for inner, tensor in part.named_parameters().items()}
        return found

    def parameters(self):
        """The same tensors, in a list."""
        return list(self.named_parameters().values())


class Linear(Module):
    def __init__(self, inputs, outputs, rng):
        """Make the tensors self.weights, of shape (inputs, outputs), and self.bias, of shape (outputs,)."""
        self.weights = Tensor(rng.normal(size=(inputs, outputs)) / np.sqrt(inputs))
        self.bias = Tensor(np.zeros(outputs))

    def forward(self, x):
        return x @ self.weights + self.bias


class MLP(Module):
    def __init__(self, sizes, rng):
        """With sizes [64, 32, 10], the layers are Linear(64, 32) and Linear(32, 10)."""
        self.layers = [Linear(sizes[i], sizes[i + 1], rng) for i in range(len(sizes) - 1)]

    def forward(self, x):
        """Pass x through the layers, with relu between them and none after the last."""
        for layer in self.layers[:-1]:
            x = relu(layer(x))
        return self.layers[-1](x)


class SGD:
    def __init__(self, parameters, rate):
        self.parameters = parameters  # a list of tensors
        self.rate = rate

    def step(self):
        """Move the data of each parameter against its grad."""
        for tensor in self.parameters:
            tensor.data -= self.rate * tensor.grad


def train_step(model, optimiser, X, labels):
    """Learn from one batch. Return the loss as it was before the step, as a plain number."""
    loss = cross_entropy(model(X), labels)
    loss.backward()
    optimiser.step()
    return float(loss.data)


class Adam:
    def __init__(self, parameters, rate):
        self.parameters = parameters
        self.rate = rate
        self.means = [np.zeros(tensor.shape) for tensor in parameters]  # running means of the slopes
        self.squares = [np.zeros(tensor.shape) for tensor in parameters]  # and of their squares
        self.t = 0  # how many steps have been taken

    def step(self):
        """Update the running means, then move each parameter."""
        self.t += 1
        for i, tensor in enumerate(self.parameters):
            self.means[i] = 0.9 * self.means[i] + 0.1 * tensor.grad
            self.squares[i] = 0.99 * self.squares[i] + 0.01 * tensor.grad**2
            mean = self.means[i] / (1 - 0.9**self.t)
            square = self.squares[i] / (1 - 0.99**self.t)
            tensor.data -= self.rate * mean / (np.sqrt(square) + 1e-8)


def save(model, path):
    """Write the data of each of the model's parameters to an .npz file, under its name."""
    arrays = {name: tensor.data for name, tensor in model.named_parameters().items()}
    np.savez(path, **arrays)


def load(model, path):
    """Put the arrays from that file into the model's own tensors."""
    with np.load(path) as arrays:
        for name, tensor in model.named_parameters().items():
            tensor.data = arrays[name]


def train(model, optimiser, X, labels, steps, rng, size=50):
    """Take `steps` steps, each on `size` rows drawn at random. Return the list of losses."""
    losses = []
    for _ in range(steps):
        rows = rng.integers(0, len(X), size)
        losses.append(train_step(model, optimiser, X[rows], labels[rows]))
    return losses


def accuracy(model, X, labels):
    """The share of the rows of X that the model gets right."""
    return float(np.mean(model(X).data.argmax(axis=-1) == labels))


def main():
    from pathlib import Path

    from digit_data import digits

    images, labels, new_images, new_labels = digits()
    X, new_X = images.reshape(-1, 64), new_images.reshape(-1, 64)
    rng = np.random.default_rng(0)
    model = MLP([64, 64, 10], rng)
    optimiser = Adam(model.parameters(), 0.01)
    if not model.parameters() or model(X) is None or train_step(model, optimiser, X, labels) is None:
        print("Finish steps 1 to 4 to see your library learn the digits.")
        return
    if not optimiser.means[0].any():
        print("Finish step 4 to see your library learn the digits.")
        return
    for steps in range(50, 401, 50):
        loss = np.mean(train(model, optimiser, X, labels, 50, rng))
        print(f"steps {steps:3}   loss {loss:.3f}   accuracy on new images {accuracy(model, new_X, new_labels):.3f}")
    path = Path(__file__).with_name("reader.npz")
    save(model, path)
    if not path.exists():
        print("Finish step 6 to keep this network in a file.")
        return
    fresh = MLP([64, 64, 10], rng)
    print(f"Saved in {path.name}. A fresh network has accuracy {accuracy(fresh, new_X, new_labels):.3f}.")
    load(fresh, path)
    print(f"After loading the file, it has {accuracy(fresh, new_X, new_labels):.3f}.")


if __name__ == "__main__":
    main()
