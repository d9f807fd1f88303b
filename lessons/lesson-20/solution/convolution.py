"""A network that looks at patches. Your parts are slide, windows, Conv.forward, pool, ConvNet.forward and misread."""

from pathlib import Path

import numpy as np
from digit_data import digits, side_by_side
from functions import pick, relu, softmax
from layers import Adam, Linear, Module, accuracy, save, train
from tensor import Tensor, as_tensor


def slide(image, kernel):
    """Return the square kernel's weighted sum at each place where it fits in the image. All are plain arrays."""
    height, width = image.shape
    size = len(kernel)
    out = np.zeros((height - size + 1, width - size + 1))
    for row, column in np.ndindex(out.shape):
        out[row, column] = np.sum(image[row : row + size, column : column + size] * kernel)
    return out


def windows(height, width, size):
    """Return the pixel numbers of every patch: integers, with shape (rows, columns, size * size)."""
    numbers = np.arange(height * width).reshape(height, width)
    rows, columns = height - size + 1, width - size + 1
    return np.array([[numbers[r : r + size, c : c + size].ravel() for c in range(columns)] for r in range(rows)])


class Conv(Module):
    def __init__(self, size, kernels, rng):
        self.size = size
        self.linear = Linear(size * size, kernels, rng)  # Each column of its weights is one kernel.

    def forward(self, images):
        """From shape (n, height, width) to (n, rows, columns, kernels)."""
        images = as_tensor(images)
        n, height, width = images.shape
        pixels = images.reshape(n, -1)
        patches = pick(pixels, np.s_[:, windows(height, width, self.size)])
        return self.linear(patches)


def pool(maps):
    """The mean of each 2 by 2 block. The numbers of rows and columns are even, and both are halved."""
    n, rows, columns, kernels = maps.shape
    blocks = maps.reshape(n, rows // 2, 2, columns // 2, 2, kernels)
    return blocks.mean(axis=(2, 4))


class ConvNet(Module):
    def __init__(self, kernels, rng):
        self.conv = Conv(3, kernels, rng)
        self.output = Linear(3 * 3 * kernels, 10, rng)

    def forward(self, images):
        """From images, with shape (n, 8, 8), to scores, with shape (n, 10)."""
        maps = pool(relu(self.conv(images)))
        return self.output(maps.reshape(len(images), -1))


def misread(probs, labels):
    """Return the numbers of the rows that are guessed wrongly, with the most confident guess first."""
    wrong = np.flatnonzero(probs.argmax(axis=1) != labels)
    confidence = probs[wrong].max(axis=1)
    return wrong[np.argsort(-confidence)]


def trained(steps):
    """A ConvNet that has taken this many steps on the training images."""
    images, labels, _, _ = digits()
    rng = np.random.default_rng(0)
    model = ConvNet(16, rng)
    train(model, Adam(model.parameters(), 0.03), images, labels, steps, rng, size=32)
    return model


def main():
    _, _, images, labels = digits()
    edges = slide(images[0], np.array([[-1, 0, 1]] * 3))
    if edges is None:
        print("Finish step 1 to see a kernel find the edges of a digit.")
        return
    print(side_by_side([images[0], np.pad(edges, 1) / 2, np.pad(-edges, 1) / 2], ["a digit", "ink starts", "ink ends"]))
    rng = np.random.default_rng(0)
    if (
        windows(8, 8, 3) is None
        or Conv(3, 1, rng)(images) is None
        or pool(Tensor(np.ones((1, 2, 2, 1)))) is None
        or ConvNet(1, rng)(images) is None
    ):
        print("Finish steps 2 to 5 to train a network that finds its own kernels.")
        return
    print("Training, for a few seconds...")
    model = trained(1000)
    save(model, Path(__file__).with_name("conv_reader.npz"))
    print(f"Accuracy on new images: {accuracy(model, images, labels):.3f}. It is saved in conv_reader.npz.\n")
    probs = softmax(model(images)).data
    wrong = misread(probs, labels)
    if wrong is None:
        print("Finish step 6 to see the images that it gets wrong.")
        return
    for start in range(0, len(wrong), 4):
        rows = wrong[start : start + 4]
        print(side_by_side(images[rows], [f"{labels[i]}, read as {probs[i].argmax()}" for i in rows]))


if __name__ == "__main__":
    main()
