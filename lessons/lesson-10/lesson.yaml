title: The loss

steps:
  - title: Square the errors
    text: |
      Before a network can improve, it needs a measure of how wrong it is. For one example, the **error** is the
      output minus the target:

      ```text
      out               0.5     0.9     0.2
      y, the target     1       1       0
      error            -0.5    -0.1     0.2
      squared error     0.25    0.01    0.04
      ```

      Added up as they are, errors above and below 0 would cancel out. Their squares are never negative, and they
      make one large miss count for more than several small ones. In Python, `a ** 2` squares each entry of `a`.
    task: >-
      In `loss.py`, make `squared_errors` return the square of each error. `out` and `y` are arrays of the same shape,
      flat or not, and the result has that shape too.
    hints:
      - There are two parts, and both work on whole arrays. First the errors, then their squares.
      - "`**` is worked out before `-`, so the subtraction needs brackets. `^` is not a power in Python."
      - Put `out - y` in brackets, raise that to the power 2, and return it.
    checks:
      - title: squared_errors squares each error
        value: squared_errors(out, y)
        expect: [0.25, 0.01, 0.04]
        examples: &edge_cases
          - {out: "np.array([0.5, 0.9, 0.2])", y: "np.array([1, 1, 0])"}
          - {out: "np.array([3, -1])", y: "np.array([0, 1])"}
          - {shape: [3, 1]}
          - {shape: [2, 3]}
        given: &outputs
          shape: rng.integers(2, 7)
          out: rng.uniform(0, 1, shape).round(2)
          y: rng.integers(-1, 3, shape)
        trials: 6

  - title: One number for all examples
    text: |
      A **loss** sums up how wrong a network is in a single number. Lower is better, and 0 is perfect. Ours is the
      **mean squared error**, or MSE:

      $$MSE = \frac{\sum_i (out_i - y_i)^2}{n}$$

      For the $n = 3$ examples of the last step, it is (0.25 + 0.01 + 0.04) / 3 = 0.1. It is a mean, and not a sum,
      so that more examples do not make a network look worse.
    task: >-
      Make `mse` return the mean of the squared errors, as one number. If `out` and `y` are matrices, take the mean
      over all of their entries.
    question:
      ask: Network A has the errors 1, 1, 1, 1. Network B has 0, 0, 0, 3. Which has the lower MSE?
      choices:
        - {answer: A, right: true, why: "A has 4 / 4 = 1, and B has 9 / 4 = 2.25. Squaring punishes the large miss."}
        - {answer: B, why: "B's errors add up to less, but they are squared first, and 3 becomes 9."}
        - {answer: They are equal, why: "Square each error, then take the mean of the four."}
    hints:
      - You already have the squares. What turns an array into its average?
      - With no `axis`, `np.mean` averages every entry, whatever the shape.
      - Call `squared_errors`, pass its result to `np.mean`, and return that.
    checks:
      - title: mse is the mean of the squares
        value: mse(out, y)
        expect: 0.1
        examples: *edge_cases
        given: *outputs
        trials: 6

  - title: Mind the shapes
    text: |
      A layer with one neuron gives a column, but targets often come flat. Subtract them, and numpy broadcasts both,
      so that *every* output meets *every* target. No error warns you:

      ```python
      out = np.array([[1], [0], [1]])  # shape (3, 1)
      y = np.array([1, 0, 1])          # shape (3,)
      out - y                          # shape (3, 3)!
      ```

      These outputs are perfect, and yet their loss would come out as 0.44 instead of 0. The cure is to give the
      two arrays the same shape first, with `reshape` or by taking a column, as in lesson 3.
    task: >-
      Make `column_mse` return the mean squared error, with each output compared only with its own target. `out` has
      shape (n, 1), and `y` has shape (n,).
    hints:
      - Either make `out` flat, or make `y` a column. Then your `mse` can do the rest.
      - "`.T` is no help with a flat array. Take the only column of `out` with an index, or use `reshape`."
      - "`out[:, 0]` is flat. Pass it to `mse` together with `y`."
    checks:
      - title: column_mse pairs each output with its target
        value: column_mse(out, y)
        expect: 0
        examples:
          - {out: "np.array([[1], [0], [1]])", y: "np.array([1, 0, 1])"}
          - {out: "np.array([[0.5], [0.9]])", y: "np.array([0, 1])"}
          - {n: 1}
        given:
          n: rng.integers(2, 7)
          out: rng.uniform(0, 1, (n, 1)).round(2)
          y: rng.permutation(np.arange(n) % 2)
        trials: 6

  - title: The loss of a neuron
    text: |
      The data is fixed. So the loss depends only on the weights and the bias, and every choice of them has a loss
      of its own.

      At the top of `loss.py`, `predict(X, w, b)` gives a sigmoid neuron's output for each row of `X`. Here it is on
      AND, with `w` as `[4, 4]` and `b` as -6:

      ```text
      X       0 0      0 1      1 0      1 1
      out    0.002    0.119    0.119    0.881
      y       0        0        0        1        loss 0.011
      ```

      Once `loss` works, the plot shows it for other biases: a valley, with the best bias at the bottom.
    task: >-
      Make `loss` return the mean squared error between the neuron's outputs, which `predict` gives, and the flat
      targets `y`.
    plot:
      title: The loss on AND as the bias changes
      x_label: bias
      y_label: loss
      x: np.linspace(-12, 0, 61)
      curves:
        your loss: |-
          [loss(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 0, 0, 1]), np.array([4, 4]), b) for b in x]
    hints:
      - Both parts exist already. One function gives the outputs, and another compares them with the targets.
      - "`predict` applies the sigmoid for you, and its result is flat, like `y`."
      - Keep `predict(X, w, b)` in a variable. Pass it to `mse` together with `y`, and return the result.
    checks:
      - title: loss scores the neuron
        value: loss(X, y, w, b)
        expect: 0.011
        examples:
          - <<: &and_gate
              X: np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
              y: np.array([0, 0, 0, 1])
              w: np.array([4, 4])
            b: -6
        given:
          shape: (rng.integers(4, 6), rng.integers(1, 4))
          X: rng.integers(-2, 4, shape)
          y: rng.permutation(np.arange(shape[0]) % 2)
          w: rng.uniform(-1, 1, shape[1]).round(1)
          b: round(rng.uniform(-2, 2), 1)
        trials: 6

  - title: Learn by trying
    text: |
      Now the computer can tell which of two guesses is better, and that is enough for the crudest kind of
      learning: try several, and keep the best.

      ```text
      bias     -8       -6       -4       -2
      loss    0.063    0.011    0.125    0.391       the best is -6
      ```

      `np.argmin` gives the *index* of the lowest entry. For these losses it is 1.
    task: >-
      Make `best_bias` return the guess in the array `biases` that gives the lowest loss with the weights `w`. There
      are no ties.
    question:
      ask: You try 10 values for each of 6 weights, in every combination. How many losses do you work out?
      choices:
        - {answer: "60", why: "That tries one weight at a time. Every combination means 10 × 10 × 10 and so on."}
        - answer: A million
          right: true
          why: And real networks have far more than 6 weights. The next lesson finds which way is downhill, without guessing.
    hints:
      - Work out the loss for each bias in turn, and collect the losses in a list.
      - The lowest loss and the best bias are at the same index, each in its own list.
      - "`np.argmin` of your list is that index. Use it to pick an entry of `biases`, and return the entry."
    checks:
      - title: best_bias has the lowest loss
        value: best_bias(X, y, w, biases)
        expect: -6
        examples:
          - {<<: *and_gate, biases: "np.array([-8, -6, -4, -2])"}
          - {<<: *and_gate, biases: "np.array([-5.5, -1, -9])"}
          - {<<: *and_gate, biases: "np.array([0, -12, -3, -9, -6.25])"}
          - {<<: *and_gate, biases: "np.array([3])"}
          - {<<: *and_gate, biases: "np.array([-6, -1, -4])"}
        given:
          shape: (rng.choice([3, 5]), 2)
          X: rng.uniform(-2, 2, shape).round(1)
          y: rng.permutation(np.arange(shape[0]) % 2)
          w: rng.uniform(0.5, 2, 2).round(1)
          biases: rng.permutation(np.arange(-3, 3.5, 0.5))[:rng.integers(3, 6)]
        trials: 6

mistakes:
  - replace: (out - y) ** 2
    with: out - y
    say: The errors are used as they are. Each one still has to be squared.
  - replace: (out - y) ** 2
    with: out - y**2
    say: Only the target is squared. Put the subtraction in brackets, so that the whole error is squared.
  - replace: (out - y) ** 2
    with: out**2 - y**2
    say: The outputs and the targets are squared separately. Subtract first, then square.
  - replace: (out - y) ** 2
    with: (out - y) * 2
    say: The errors are doubled. A square is written with two stars, `** 2`.
  - replace: (out - y) ** 2
    with: (out - y) ^ 2
    say: "`^` is not a power in Python: it works on the bits of whole numbers. A square is `** 2`."
  - replace: (out - y) ** 2
    with: np.abs(out - y)
    say: The errors lose their signs, but they are not squared. Use `** 2`.
  - replace: (out - y) ** 2
    with: np.mean((out - y) ** 2)
    say: That is already the mean of the squares. This step keeps them apart, one for each output.
  - replace: np.mean(squared_errors(out, y))
    with: np.sum(squared_errors(out, y))
    say: The squared errors are added up. The loss is their mean.
  - replace: np.mean(squared_errors(out, y))
    with: np.mean(out - y) ** 2
    say: The errors are averaged first, so they cancel out. Square each one, and then take the mean.
  - replace: np.mean(squared_errors(out, y))
    with: np.sum(squared_errors(out, y)) / len(y)
    say: The sum is divided by the number of rows, which is all that `len` counts. `np.mean` counts every entry.
  - replace: np.mean(squared_errors(out, y))
    with: sum(squared_errors(out, y)) / len(y)
    say: For a matrix, that gives a mean for each column. `np.mean` with no `axis` gives one number for all entries.
  - replace: np.mean(squared_errors(out, y))
    with: np.sqrt(np.mean(squared_errors(out, y)))
    say: That is the square root of the mean squared error. Leave the root out.
  - replace: np.mean(squared_errors(out, y))
    with: np.mean(squared_errors(out, y) ** 2)
    say: The errors are squared twice. `squared_errors` has already done it once.
  - replace: mse(out[:, 0], y)
    with: mse(out, y)
    say: Every output is still compared with every target. Make both arrays flat, or both columns, before you subtract.
  - replace: out[:, 0]
    with: out[0]
    say: Only the first output is used, against all of the targets. `out[0]` is a row, and you need the column.
  - replace: mse(predict(X, w, b), y)
    with: mse(X @ w + b, y)
    say: The targets are compared with the weighted sums, before the sigmoid. Get the outputs from `predict`.
  - replace: mse(predict(X, w, b), y)
    with: mse(predict(X, w, b).round(), y)
    say: The outputs are turned into 0 or 1 first. Use them as they are, so that a small improvement shows in the loss.
  - replace: mse(predict(X, w, b), y)
    with: predict(X, w, b)
    say: These are the neuron's outputs. They still have to be compared with `y`, by `mse`.
  - replace: biases[np.argmin(losses)]
    with: np.argmin(losses)
    say: That is the index of the best bias. Return the entry of `biases` at that index.
  - replace: biases[np.argmin(losses)]
    with: min(losses)
    say: That is the lowest loss. Return the bias that gives it.
  - replace: np.argmin(losses)
    with: np.argmax(losses)
    say: That is the bias with the highest loss. A lower loss is better.
  - replace: biases[np.argmin(losses)]
    with: min(biases)
    say: That is the lowest bias. Choose the one whose loss is lowest.
  - replace: biases[np.argmin(losses)]
    with: biases[0]
    say: That is always the first bias. Work out the loss for every one of them before you choose.
  - replace: biases[np.argmin(losses)]
    with: biases[-1]
    say: That is always the last bias. Keep track of which one had the lowest loss, and return that one.

also_right:
  - replace: (out - y) ** 2
    with: np.square(y - out)
  - replace: np.mean(squared_errors(out, y))
    with: sum((a - b) * (a - b) for a, b in zip(out.flat, y.flat)) / y.size
  - replace: mse(out[:, 0], y)
    with: mse(out, y.reshape(-1, 1))
  - replace: return biases[np.argmin(losses)]
    with: |-
      best = biases[0]
          for b in biases:
              if loss(X, y, w, b) < loss(X, y, w, best):
                  best = b
          return best
