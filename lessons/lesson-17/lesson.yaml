title: Tensors that find their own slopes

steps:
  - title: A product that remembers
    text: |
      In lesson 13 a graph found its own slopes, one number at a time. In lesson 16 you used whole arrays, but
      joined the slopes by hand. Now you will build a library that does both. Every later lesson runs on it.

      A **tensor** holds an array in `.data`, and a slope for each entry in `.grad`. Python turns `a + b` into
      `a.__add__(b)`, so plain arithmetic can build the graph as it goes. Read `__add__` in `tensor.py`. Its result
      keeps the data, the inputs, and a small function, `back`.

      `back` is for later. It takes the result's slopes, and returns a list with the slopes for each input. A
      function made inside another remembers that one's variables, so it will still know `a` and `b`.

      In a product, the link to each factor is the *other* factor:

      ```text
      a = [2, 5]    b = [3, -1]    grad = [10, 1]
      for a:   grad * b  =  [30, -1]
      for b:   grad * a  =  [20,  5]
      ```
    task: In `tensor.py`, finish `Tensor.__mul__`, in the style of `__add__`. Its `back` returns a list of two plain arrays.
    hints:
      - Copy the last lines of `__add__`. The result changes, and so do the two slopes.
      - "`a` and `b` are tensors. Their arrays are `a.data` and `b.data`, and `grad` is an array already."
      - "`back` returns `grad * b.data` for `a`, and the other way round for `b`. Pass on `back` itself, with no brackets."
    checks:
      - title: The product is right
        value: (Tensor(a) * Tensor(b)).data
        expect: [6, -5]
        examples: [{a: "np.array([2.0, 5.0])", b: "np.array([3.0, -1.0])"}]
        given: &pair
          a: &three (rng.uniform(0.2, 2, 3) * rng.choice([-1, 1], 3)).round(1)
          b: *three
        trials: 4
      - title: back gives each factor its slopes
        setup: |
          A, B = Tensor(a), Tensor(b)

          def slopes_for_a_and_b(result, grad):
              found = dict(zip(result.inputs, result.back(grad)))
              return found[A], found[B]
        gradient: slopes_for_a_and_b(A * B, grad)  # calls (A * B).back(grad)
        of: np.sum(a * b * grad)
        wrt: [a, b]
        examples: [{a: "np.array([2.0, 5.0])", b: "np.array([3.0, -1.0])", grad: "np.array([10.0, 1.0])"}]
        given: {<<: *pair, grad: *three}
        trials: 4

  - title: The backward pass
    text: |
      `c.backward()` is lesson 13's backward pass. The list `tensors` holds all that went into `c`, in forward
      order. There are three parts:

      1. Set each tensor's `.grad` to zeros, in its own `.shape`.
      2. Set `self.grad` to ones.
      3. From last to first, call `tensor.back(tensor.grad)`. **Add** each slope that it returns to the `.grad` of
         the matching one of `tensor.inputs`.

      A tensor that you made directly has no inputs and no `back`, so skip it in part 3. For `c = a * a + a`, with
      `a` = [3, -1]:

      ```text
      from the sum,      a.grad gains  [1,  1]
      from the product,  a.grad gains  [3, -1]  twice    total [7, -1]
      ```

      This method knows nothing about sums or products. So it will work for every operation that you ever add.
    task: Finish `Tensor.backward`. Clear the slopes, start from ones, and pass the slopes back from last to first.
    hints:
      - Use one loop to clear, and another over `reversed(tensors)`. `np.zeros` and `np.ones` take a shape.
      - "`if tensor.inputs:` skips the tensors that have none. `zip` pairs the inputs with the slopes."
      - Loop with `for source, slope in zip(tensor.inputs, tensor.back(tensor.grad))`, and add `slope` to `source.grad`.
    checks:
      - title: Slopes along several paths add up
        setup: A, B = Tensor(a), Tensor(b)
        gradient: |
          ((A * A + A) * B).backward()
          A.grad, B.grad
        of: np.sum((a * a + a) * b)
        wrt: [a, b]
        given: *pair
        trials: 4
      - title: A second pass starts afresh
        setup: A, B = Tensor(a), Tensor(b)
        value: |
          out = (A + B) * B + A
          out.backward()
          out.backward()
          {"A.grad": A.grad, "B.grad": B.grad, "out.grad": out.grad}
        given: *pair
        trials: 4

  - title: Back through broadcasting
    text: |
      Add a bias of shape (3,) to a batch of shape (2, 3), and numpy uses the bias once for each row. Slopes then
      come back in shape (2, 3), which does not fit the bias.

      You know the cure: a value that is used many times gets the **sum** of the slopes from each use.

      ```text
      slope      to shape (3,)    to shape (2, 1)    to shape ()
      1  2  3      5  7  9              6                21
      4  5  6                          15
      ```

      Broadcasting stretches an array in two ways, so undo both:

      1. It adds axes at the front. While `slope.ndim` is more than `len(shape)`, sum over axis 0.
      2. It stretches axes of length 1. Wherever `shape` has a 1, sum over that axis, with `keepdims=True`.
    task: Finish `unbroadcast(slope, shape)`, below the class. Then, in `backward`, pass each slope through it before you add it to a `.grad`.
    question:
      ask: A bias of one number is added to all of a (4, 5) array. Each entry of the result has slope 2. What is the slope of the bias?
      typed: true
      choices:
        - {answer: "40", right: true, why: "It is used 20 times, and each use sends back 2."}
        - {answer: "2", why: That comes back from one use. Raising the bias raises all the entries.}
        - {answer: "20", why: That is the number of uses. Each sends back a slope of 2.}
    hints:
      - Write a `while` loop for the extra axes, and then a `for` loop for the stretched ones.
      - "`for axis, length in enumerate(shape)` gives each axis with its length. Assign each sum back to `slope`."
      - Where `length == 1`, take `slope.sum(axis=axis, keepdims=True)`. In `backward`, the shape to ask for is the input's.
    checks:
      - title: unbroadcast sums down to the shape
        value: unbroadcast(slope, shape)
        expect: [5, 7, 9]
        examples:
          - {slope: "np.array([[1.0, 2, 3], [4, 5, 6]])", shape: "(3,)"}
          - {slope: "np.array([[1.0, 2, 3], [4, 5, 6]])", shape: "(2, 1)"}
          - {slope: "np.array([[1.0, 2, 3], [4, 5, 6]])", shape: "()"}
          - {shape: "(2, 2, 3)"}
          - {shape: "(3,)"}
          - {shape: "(1, 2, 1)"}
          - {shape: "(1, 3)"}
        given:
          slope: 1.0 * rng.integers(-5, 10, (2, 2, 3))
          shape: "[(2, 1), (2, 3), (2, 1, 3)][rng.integers(3)]"
        trials: 8
      - title: backward copes with broadcasting
        setup: A, B = Tensor(a), Tensor(b)
        gradient: |
          ((A + B) * A * 2).backward()
          A.grad, B.grad
        of: np.sum((a + b) * a * 2)
        wrt: [a, b]
        given:
          a: rng.uniform(0.2, 2, (2, 1)).round(1)
          b: *three
        trials: 4

  - title: Back through a matrix product
    text: |
      `a @ b` calls `__matmul__`. Its slopes follow the rule for a product: multiply `grad` by the other factor.
      The shapes tell you how, since only one way fits:

      ```text
      a is (5, 3)     b is (3, 2)     grad is (5, 2)

      for a:   grad @ b.T      (5, 2) @ (2, 3)  ->  (5, 3)
      for b:   a.T @ grad      (3, 5) @ (5, 2)  ->  (3, 2)
      ```

      You have met both. In lesson 16, they were in `pass_back` and `layer_slopes`. This is the last time that you
      will write them.

      Later you will multiply whole **stacks** of matrices, such as (8, 5, 3) @ (3, 2). `.T` would reverse all
      three axes. The given `flip(array)` swaps only the last two, so use that.
    task: Finish `Tensor.__matmul__`. Use `flip` in place of `.T`, so that it works on stacks of matrices too.
    hints:
      - It has the same form as `__mul__`, with `@` in place of `*`.
      - With `@`, the order matters. `grad` stands where the input that you want the slopes for stood.
      - For `a` it is `grad @ flip(b.data)`. For `b`, the flipped `a.data` comes first.
    checks:
      - title: Matrices and stacks get their slopes
        setup: A, B = Tensor(a), Tensor(b)
        value: |
          out = A @ B
          (out * grad).backward()
          {"out": out.data, "A.grad": A.grad, "B.grad": B.grad}
        examples:
          - {a: "np.array([[1, 2], [3, 4]])", b: "np.array([[0, 5], [-1, 2]])"}
          - {b: "rng.integers(-3, 4, (3, 2))"}
        given:
          a: rng.integers(-3, 4, (2, 2, 3))
          b: rng.integers(-3, 4, (2, 3, 1))
          grad: rng.integers(1, 4, (a @ b).shape)
        trials: 4

  - title: Back through a sum
    text: |
      A loss is one number, so the library needs `sum`. Raise any entry by 1, and its total rises by 1. So each
      entry gets a **copy** of its total's slope:

      ```text
      data       sum(axis=1)    grad      slopes for data
      1  2  3         6          10        10  10  10
      4  5  6        15          20        20  20  20
      ```

      That mirrors step 3. A copy on the way forward is a sum on the way back, and a sum on the way forward is a
      copy on the way back.

      Here `kept_shape` is `(2, 1)`. To make the copies line up, first reshape `grad` to that. Then stretch it with
      `np.broadcast_to(array, shape)`.

      Now read `fit_curve`. It has a loss, and no formula for any slope. The plot shows it at work, and so does
      `python tensor.py`.
    task: Finish `Tensor.sum`. The totals are worked out for you, so add `back` and return a tensor. Then move the slider.
    hints:
      - There is one input, `self`. So `back` returns a list with one array in it.
      - That array has the shape `self.shape`. Get there in two moves, a reshape and a stretch.
      - Pass `grad.reshape(kept_shape)` and `self.shape` to `np.broadcast_to`. Return `Tensor(totals, [self], back)`.
    plot:
      title: Your tensors fit a curve
      x_label: x
      y_label: y
      setup: |
        across = np.linspace(-1, 1, 21)
        fitted = fit_curve(across, np.sin(3 * across), 200)
      slider: {name: steps, values: "[0, 1, 2, 5, 10, 20, 30, 50, 75, 100, 200]", start: 10}
      x: np.linspace(-1, 1, 21)
      curves: {your curve: "fitted[steps]"}
      dots: {data: "np.stack([across, np.sin(3 * across)], axis=1)"}
    checks:
      - title: Each entry gets its total's slope
        setup: A = Tensor(a)
        value: |
          totals = A.sum(axis, keepdims)
          (totals * grad).backward()
          {"totals": totals.data, "A.grad": A.grad}
        examples:
          - {a: "np.array([[1, 2], [4, 5]])", axis: 1, keepdims: "False", grad: "np.array([10, 20])"}
          - {a: "np.array([[1, 2, 3], [4, 5, 6]])", axis: None, keepdims: "False"}
          - {axis: -1, keepdims: "True"}
          - {axis: "(0, 2)", keepdims: "False"}
        given:
          a: rng.integers(-5, 6, (2, 3, 2))
          axis: int(rng.integers(3))
          keepdims: bool(rng.integers(2))
          grad: rng.integers(2, 10, a.sum(axis, keepdims=keepdims).shape)
        trials: 6

mistakes:
  - replace: "[grad * b.data, grad * a.data]"
    with: "[grad * b, grad * a]"
    say: The slopes come back as tensors. They should be plain arrays, so multiply by `a.data` and `b.data`.
  - replace: a.data * b.data, [a, b], back
    with: a.data * b.data, [a, b]
    say: The product has no `back`. Give the function to `Tensor`, after the list of inputs.
  - replace: "[grad * b.data, grad * a.data]"
    with: "[grad * a.data, grad * b.data]"
    say: Each factor gets the slopes that belong to the other. The link to `a` is the data of `b`.
  - replace: "[grad * b.data, grad * a.data]"
    with: "[b.data, a.data]"
    say: The links are right, but the result's own slopes are left out. Multiply each link by `grad`.
  - replace: source.grad +=
    with: source.grad =
    say: Only one path to each tensor counts. Add each slope to the `.grad` that is there, with `+=`.
  - replace: reversed(tensors)
    with: tensors
    say: The slopes never reach the first tensors. Start from ones, and visit the tensors from last to first.
  - replace: "        for tensor in tensors:\n            tensor.grad = np.zeros(tensor.shape)\n"
    with: ""
    say: A second pass adds to the slopes of the first. Begin by setting every `.grad` to zeros.
  - replace: if length == 1
    with: if False
    say: An axis of length 1 stays stretched. Wherever `shape` has a 1, sum over that axis with `keepdims=True`.
  - replace: unbroadcast(slope, source.shape)
    with: slope
    say: A slope reaches a `.grad` in the stretched shape. In `backward`, pass it through `unbroadcast` first.
  - replace: "[grad @ flip(b.data), flip(a.data) @ grad]"
    with: "[grad @ b.data.T, a.data.T @ grad]"
    say: Single matrices work, and stacks do not. `.T` reverses every axis, so use `flip`.
  - replace: flip(a.data) @ grad
    with: grad @ flip(a.data)
    say: The slopes for `b` are multiplied in the wrong order. `b` is on the right of the `@`, so `grad` goes there too.
  - replace: grad.reshape(kept_shape)
    with: grad
    say: The totals' slopes are copied along the wrong axis. Reshape `grad` to `kept_shape` before you stretch it.
  - replace: np.broadcast_to(grad.reshape(kept_shape), self.shape)
    with: np.ones(self.shape)
    say: Every entry gets a slope of 1. It should get its total's slope, which is in `grad`.

also_right:
  - replace: source.grad += unbroadcast(slope, source.shape)
    with: source.grad = source.grad + unbroadcast(slope, source.data.shape)
    and:
      - {replace: "np.broadcast_to(grad.reshape(kept_shape), self.shape)", with: np.ones(self.shape) * grad.reshape(kept_shape)}
      - {replace: "[grad * b.data, grad * a.data]", with: "(a.data * grad, b.data * grad)"}
      - {replace: "Tensor(a.data * b.data, [a, b], back)", with: "Tensor(b.data * a.data, (b, a), back)"}
  - replace: "    while slope.ndim > len(shape):\n        slope = slope.sum(axis=0)\n"
    with: "    slope = np.sum(slope, axis=tuple(range(slope.ndim - len(shape))))\n"

harmless: [strict=True]
