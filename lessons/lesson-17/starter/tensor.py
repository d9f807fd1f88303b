"""Arrays that find their own slopes. Your parts are __mul__, backward, unbroadcast, __matmul__ and sum."""

import numpy as np


class Tensor:
    __array_ufunc__ = None  # Makes numpy leave `array * tensor` to this class.

    def __init__(self, data, inputs=(), back=None):
        self.data = np.asarray(data, dtype=float)
        self.grad = np.zeros(self.data.shape)  # a slope for each entry of data
        self.inputs = list(inputs)  # the tensors that this one was made from
        self.back = back  # turns this tensor's grad into a list with the slopes for each input

    def __add__(self, other):
        """a + b, entry by entry."""
        a, b = self, as_tensor(other)

        def back(grad):
            return [grad, grad]

        return Tensor(a.data + b.data, [a, b], back)

    def __mul__(self, other):
        """a * b, entry by entry."""
        a, b = self, as_tensor(other)

        # Step 1: write your code here.

    def backward(self):
        """Leave in the .grad of each tensor that went into this one the slopes of this one's total."""
        tensors = history(self)
        # Steps 2 and 3: write your code here.

    def __matmul__(self, other):
        """a @ b. Each is a matrix, or a stack of matrices."""
        a, b = self, as_tensor(other)

        # Step 4: write your code here.

    def sum(self, axis=None, keepdims=False):
        """Totals, just as numpy takes them."""
        totals = self.data.sum(axis=axis, keepdims=keepdims)
        kept_shape = self.data.sum(axis=axis, keepdims=True).shape  # with a 1 for each axis that was summed

        # Step 5: write your code here.

    # The rest of the class is given. These three operations have slopes of their own.

    def __pow__(self, power):
        """a ** power, where the power is a plain number."""
        return Tensor(self.data**power, [self], lambda grad: [grad * power * self.data ** (power - 1)])

    def reshape(self, *shape):
        return Tensor(self.data.reshape(*shape), [self], lambda grad: [grad.reshape(self.shape)])

    def swapaxes(self, first, second):
        return Tensor(self.data.swapaxes(first, second), [self], lambda grad: [grad.swapaxes(first, second)])

    # These are made of other operations, so they need no slopes of their own.

    def mean(self, axis=None, keepdims=False):
        totals = self.sum(axis, keepdims)
        return totals * (totals.data.size / self.data.size)

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -as_tensor(other)

    def __truediv__(self, other):
        return self * as_tensor(other) ** -1

    # Python calls these when the tensor is on the right, as in 2 * a.

    def __radd__(self, other):
        return as_tensor(other) + self

    def __rsub__(self, other):
        return as_tensor(other) - self

    def __rmul__(self, other):
        return as_tensor(other) * self

    def __rtruediv__(self, other):
        return as_tensor(other) / self

    def __rmatmul__(self, other):
        return as_tensor(other) @ self

    @property
    def shape(self):
        return self.data.shape

    def __len__(self):
        return len(self.data)

    def __repr__(self):
        return f"Tensor({self.data})"


def unbroadcast(slope, shape):
    """Return the array `slope`, summed down to `shape`."""
    # Step 3: write your code here.


def as_tensor(value):
    """A tensor stays as it is. A number or an array is wrapped in one."""
    return value if isinstance(value, Tensor) else Tensor(value)


def flip(array):
    """The transpose of a matrix, or of each matrix in a stack."""
    return array.swapaxes(-1, -2)


def history(last):
    """Every tensor that went into `last`, once each. Each comes after its inputs, so `last` is at the end."""
    order, seen, waiting = [], set(), [(last, False)]
    while waiting:
        tensor, inputs_done = waiting.pop()
        if inputs_done:
            order.append(tensor)
        elif tensor not in seen:
            seen.add(tensor)
            waiting.append((tensor, True))
            waiting.extend((source, False) for source in tensor.inputs)
    return order


def fit_curve(x, y, steps):
    """Fit a cubic to the points by gradient descent. Return its heights at x, before each step and at the end."""
    X = np.stack([x, x**2, x**3], axis=1)
    weights, bias = Tensor(np.zeros((3, 1))), Tensor(np.zeros(1))
    curves = []
    for _ in range(steps + 1):
        heights = X @ weights + bias
        loss = ((heights - y.reshape(-1, 1)) ** 2).mean()
        loss.backward()  # No formula for the gradient!
        weights.data -= 0.6 * weights.grad
        bias.data -= 0.6 * bias.grad
        curves.append(heights.data.ravel())
    return curves


if __name__ == "__main__":
    a, b = Tensor([[2, 5]]), Tensor([[3, -1]])
    product = a * b
    if product is not None:
        product.backward()
        print(f"a = {a.data}   b = {b.data}   a * b = {product.data}")
        print(f"a.grad = {a.grad}   b.grad = {b.grad}")
    if product is None or not a.grad.any():
        print("Finish steps 1 and 2 to see a tensor find its slopes.")
    elif unbroadcast(a.data, (2,)) is None or a @ flip(b.data) is None or a.sum() is None:
        print("Finish steps 3 to 5 to see a curve fit itself to a wave.")
    else:
        x = np.linspace(-1, 1, 15)
        y = np.sin(3 * x)
        print("\nA wave (o), and a curve that your tensors fitted to it (*):")
        for wanted, fitted in zip(y, fit_curve(x, y, 200)[-1], strict=True):
            marks = {round(30 + 22 * wanted): "o", round(30 + 22 * fitted): "*"}
            print("".join(marks.get(column, " ") for column in range(60)))
