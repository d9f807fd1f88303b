title: A perceptron

steps:
  - title: The data
    text: |
      A **perceptron** is one neuron that answers a yes-or-no question. It takes the weighted sum of its inputs and
      passes it through an activation function $f$. This one has no bias. Its output is called $\hat{y}$, "y hat":

      ```text
      input 0 --- weight 0 ---+
      input 1 --- weight 1 ---+--> add up --> f --> output
      input 2 --- weight 2 ---+
      ```

      It will be asked about four examples. Each has three inputs, and a **target**: the answer we want. The target is
      simply the first input, but the perceptron does not know that.

      ```text
      inputs     target
      0  0  1      0
      0  1  1      0
      1  0  1      1
      1  1  1      1
      ```

      An array is built from a list of rows. `np.array([[1, 2], [3, 4]])` has shape (2, 2), and
      `np.array([[1], [2]])` is a **column**, with shape (2, 1).
    task: >-
      In `perceptron.py`, set `X` to the inputs, with shape (4, 3), and `y` to the targets as a column, with shape (4,
      1).
    plot:
      title: Your data
      text: |
        rows = [f"{str(row):<16}{target}" for row, target in zip(np.asarray(X), np.asarray(y))]
        "\n".join([f"{'X ' + str(np.shape(X)):<16}y {np.shape(y)}", *rows])
    hints:
      - Write one inner list for each row of the table, and put the four inside an outer list.
      - A column also has four rows. Each of them is a list with a single number in it.
      - "`X` starts as `np.array([[0, 0, 1], ...` and `y` as `np.array([[0], ...`."
    checks:
      - {title: X holds the inputs, value: X, expect: [[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]}
      - {title: y is a column of targets, value: y, expect: [[0], [0], [1], [1]]}

  - title: The activation function
    text: |
      A weighted sum can be any number, but the targets are 0 and 1. The **sigmoid** squeezes every number into
      the range between them:

      $$f(x) = \frac{1}{1 + e^{-x}}$$

      For example, $f(0) = 1 / (1 + 1) = 0.5$ and $f(2) = 1 / (1 + 0.135) = 0.881$.

      The plot then shows your curve beside two other common activations, tanh and ReLU.
    task: >-
      Make `f` return the sigmoid. It has to work on one number and on a whole array.
    hints:
      - "`np.exp(x)` is $e^x$, for a number and for each entry of an array."
      - The whole of $1 + e^{-x}$ goes under the line, so it needs brackets.
      - Divide 1 by the bracket that holds 1 plus `np.exp(-x)`, and return that.
    plot:
      title: Three activation functions
      x_label: weighted sum
      y_label: output
      x: np.linspace(-4, 4, 81)
      curves:
        your sigmoid: f(x)
        tanh: np.tanh(x)
        ReLU: np.where(x <= 1.5, np.maximum(x, 0), np.nan)
    checks:
      - title: f is the sigmoid of a number
        value: f(x)
        expect: 0.5
        examples: [{x: 0}, {x: 2}, {x: -12}, {x: 12}]
        given:
          x: round(rng.uniform(-6, 6), 1)
        trials: 8
      - title: f works on arrays
        value: f(x)
        given:
          shape: rng.integers(2, 4, rng.integers(1, 3)).tolist()
          x: rng.uniform(-4, 4, shape).round(1)
        trials: 6

  - title: Random weights
    text: |
      Before training, the weights are a guess, so we draw them at random: one for each of the three inputs.

      `np.random.random((2, 1))` draws a column of two numbers between 0 and 1. To move them to another range,
      stretch and then shift. A **seed** fixes which numbers are drawn, so that everyone gets the same ones:

      ```python
      np.random.seed([7])
      10 * np.random.random((2, 1)) - 5  # between -5 and 5
      ```
    task: >-
      Set the seed to `[42]`, with the square brackets. Right after it, set `W` to a column of three numbers drawn
      evenly between -1 and 1. The first should come out as 0.279.
    plot:
      title: Your weights
      text: |
        f"W, with shape {np.shape(W)}\n{np.round(W, 3)}"
    hints:
      - The range from -1 to 1 is twice as wide as the one from 0 to 1, and it starts one lower.
      - Seed on one line and draw on the next. The shape goes in its own brackets, as `(3, 1)`.
      - Multiply `np.random.random((3, 1))` by 2, then subtract 1.
    checks:
      - title: W holds the seeded weights
        value: W
        expect: [[0.2788536], [-0.94997849], [-0.44994136]]
        digits: 12  # more than a report shows, so that the numbers cannot be copied from one

  - title: One example as a column
    text: |
      Books write a perceptron for one example $x$ at a time, with both $W$ and $x$ as columns. The small T is the
      transpose, `.T`:

      $$\hat{y} = f(W^T x)$$

      Lesson 7 wrote $XW$, because its examples were rows. Both multiply each input by its weight, and add up. Only
      the way the example lies is different.

      So we need a column. But a row taken from an array comes out flat:

      ```python
      A = np.array([[1, 2], [3, 4]])
      A[1]                # [3, 4], shape (2,)
      A[1].reshape(2, 1)  # [[3], [4]], shape (2, 1)
      ```
    task: >-
      Set `X0` to the first row of `X` as a column, with shape (3, 1).
    plot:
      title: Your example
      text: |
        f"X0, with shape {np.shape(X0)}\n{np.round(X0, 3)}"
    hints:
      - Rows are numbered from 0.
      - "`.T` does nothing to a flat array. Take the row, then use `.reshape` with the shape that you want."
    checks:
      - {title: X0 is the first row as a column, value: X0, expect: [[0], [0], [1]]}

  - title: The output
    text: |
      `W.T` turns the column of weights into a row, and `@` multiplies a row by a column, which gives the weighted
      sum. The shapes are (1, 3) and (3, 1), so the result has shape (1, 1).

      For `X0`, only the third input is not zero:

      ```text
      0.279 * 0  -  0.950 * 0  -  0.450 * 1  =  -0.450
      f(-0.450)  =  0.389
      ```

      So `y_out` is $f(W^T X0)$. The check also runs your script with other numbers in `W` and `X0`.
    task: >-
      Set `y_out` to the perceptron's output for `X0`: `f` of the weighted sum, with shape (1, 1). Work it out from
      `W` and `X0`.
    plot:
      title: Your values, from the inputs to the output
      text: |
        (f"X0             {np.ravel(X0)}\n"
         f"W              {np.ravel(W).round(3)}\n"
         f"products       {(np.ravel(W) * np.ravel(X0)).round(3) + 0}\n"
         f"weighted sum   {np.ravel(W) @ np.ravel(X0):.3f}\n"
         f"y_out          {np.round(y_out, 3)}")
    hints:
      - There are two parts. First the weighted sum, then the activation function.
      - The weighted sum is `W.T @ X0`. Pass it to your function from step 2.
    checks:
      - title: y_out follows W
        value: y_out
        expect: [[0.38937471]]
        rerun_with:
          X: rng.integers(-2, 3, (4, 3))
          W: rng.uniform(-2, 2, (3, 1)).round(1)
          X0: X[0].reshape(3, 1)
        trials: 6

  - title: How good is it?
    text: |
      `y_out` is 0.389, and the target for this row, `y[0]`, is 0. The perceptron is off by 0.389.
      Where the target is 1, it is off by even more.

      That is no surprise, since its weights are random. Learning means measuring this error, and changing the
      weights so that it shrinks. The next lessons do just that.
    task: >-
      Compare `y_out` with its target, and answer the question. There is no code to write in this step.
    question:
      ask: "`X0` is 0, 0, 1. Which change brings `y_out` closer to its target?"
      choices:
        - answer: Lower the first weight
          why: Its input is 0, so that weight has no effect on this example.
        - answer: Raise the third weight
          why: That raises the sum, and the sigmoid rises with it, away from 0.
        - answer: Lower the third weight
          right: true
          why: It is the only weight whose input is not 0, and a lower sum gives a lower output.
    plot:
      title: Your perceptron on all four examples
      text: |
        rows = zip(np.asarray(X), np.ravel(f(np.asarray(X) @ W)), np.ravel(y))
        "\n".join(["inputs    output   target"] + [f"{str(row):<10}{out:<9.3f}{target}" for row, out, target in rows])

mistakes:
  - replace: "[1, 1, 1]])"
    with: "[1, 1, 1]]).T"
    say: "`X` is transposed. It needs one row for each example, so its shape is (4, 3)."
  - replace: "[[0], [0], [1], [1]]"
    with: "[0, 0, 1, 1]"
    say: "`y` is flat, with shape (4,). A column needs shape (4, 1): four rows of one. `.T` does nothing to a flat array."
  - replace: "[[0], [0], [1], [1]]"
    with: "[[0, 0, 1, 1]]"
    say: "`y` is a row, with shape (1, 4). It should be a column, with shape (4, 1)."
  - replace: "[[0], [0], [1], [1]]"
    with: "[[0], [1], [0], [1]]"
    say: "`y` holds the second column of `X`. The targets are the first column."
  - replace: np.exp(-x)
    with: np.exp(x)
    say: Your `f` is the sigmoid mirrored. It falls as x grows, as it does when the exponent lacks its minus sign.
  - replace: 1 / (1 + np.exp(-x))
    with: 1 / 1 + np.exp(-x)
    say: Your `f` gives 1 + exp(-x). The sigmoid is 1 divided by all of that, so it needs brackets.
  - replace: 1 / (1 + np.exp(-x))
    with: 1 / np.exp(-x)
    say: Your `f` gives 1 / exp(-x). The `1 +` under the line is missing.
  - replace: 1 + np.exp(-x)
    with: 1 - np.exp(-x)
    say: Your `f` subtracts exp(-x) from 1 under the line. The sigmoid adds it.
  - replace: 1 / (1 + np.exp(-x))
    with: np.tanh(x)
    say: Your `f` is tanh, which runs from -1 to 1. The sigmoid runs from 0 to 1.
  - replace: 1 / (1 + np.exp(-x))
    with: np.maximum(x, 0)
    say: Your `f` is ReLU. This step needs the sigmoid.
  - replace: seed([42])
    with: seed(42)
    say: These are the weights for `seed(42)`. The lesson uses `seed([42])`, with square brackets, which gives others.
  - replace: "np.random.seed([42])\n"
    with: ""
    say: "`W` is drawn before any seed is set, so it changes on each run. Call `np.random.seed([42])` first."
  - replace: 2 * np.random.random((3, 1)) - 1
    with: np.random.random((3, 1))
    say: The weights lie between 0 and 1. Stretch and shift them to lie between -1 and 1.
  - replace: "(3, 1)) - 1"
    with: "(3, 1))"
    say: The weights lie between 0 and 2. The stretch is right, but the shift down is missing.
  - replace: 2 * np.random.random((3, 1)) - 1
    with: 2 * (np.random.random((3, 1)) - 1)
    say: The weights lie between -2 and 0, so they are shifted too far. Stretch first, and then subtract 1.
  - replace: "seed([42])\n"
    with: "seed([42])\nnp.random.random((3, 1))\n"
    say: "`W` gets the second three numbers after the seed. Something, perhaps a print, has drawn the first three."
  - replace: 2 * np.random
    with: np.random
    say: The weights lie between -1 and 0. The shift is right, but the stretch is missing.
  - replace: 2 * np.random.random((3, 1)) - 1
    with: np.array([[0.2788536], [-0.94997849], [-0.44994136]])
    say: These weights are typed in or rounded, so their last digits are off. Let `np.random.random` draw them.
  - replace: 2 * np.random.random((3, 1)) - 1
    with: np.random.randn(3, 1)
    say: These weights come from a bell curve, as `randn` gives. The lesson draws them evenly, with `np.random.random`.
  - replace: X[0].reshape(3, 1)
    with: X[0].T
    say: "`X0` is flat, with shape (3,). It needs to be set to a reshaped copy, a column of shape (3, 1)."
  - replace: X[0].reshape
    with: X[1].reshape
    say: "`X0` holds the second row of `X`. Rows are numbered from 0."
  - replace: X[0].reshape(3, 1)
    with: X[:, 0].reshape(4, 1)
    say: "`X0` holds the first column of `X`. It should hold the first row, turned into a column."
  - replace: f(W.T @ X0)
    with: W.T @ X0
    say: That is the weighted sum alone. It still has to go through the activation function `f`.
  - replace: f(W.T @ X0)
    with: W.T @ f(X0)
    say: "`f` is applied to the inputs. Take the weighted sum first, then apply `f` to it."
  - replace: f(W.T @ X0)
    with: f(W.T) @ X0
    say: "`f` is applied to the weights alone. Its brackets should hold the whole weighted sum."
  - replace: W.T @ X0
    with: W * X0
    say: "`*` multiplies entry by entry and never adds the products up. The weighted sum needs a matrix product."
  - replace: W.T @ X0
    with: W.T * X0
    say: "`*` broadcasts the row against the column into a 3 by 3 table. The weighted sum needs a matrix product, `@`."
  - replace: W.T @ X0
    with: W @ X0.T
    say: A column times a row gives a 3 by 3 table. Transpose `W`, not `X0`, so that a row meets a column.
  - replace: W.T @ X0
    with: X @ W
    say: "`y_out` holds the outputs for all four rows of `X`. This step asks only for `X0`."
  - replace: "1 / (1 + np.exp(-x))"
    with: "1 / (1 - np.exp(x))"
    say: "The minus sign is in front of exp(x). It belongs in the exponent, and the 1 is added."
  - replace: "1 / (1 + np.exp(-x))"
    with: "1 + np.exp(x)"
    say: "Your `f` gives 1 + exp(x). The sigmoid divides 1 by a sum like that, with a minus in the exponent."
  - replace: "1 / (1 + np.exp(-x))"
    with: "np.exp(-x)"
    say: "Your `f` gives just exp(-x). Add 1 to that, and divide 1 by the sum."
  - replace: "1 / (1 + np.exp(-x))"
    with: "1 / (1 + np.e * -x)"
    say: "Your `f` multiplies e by -x. It needs e to the power of -x, which is what `np.exp` gives."
  - replace: "2 * np.random.random((3, 1)) - 1"
    with: "np.random.random((3, 1)) - 0.5"
    say: "The weights lie between -0.5 and 0.5. The range has to be twice as wide."
  - replace: "(3, 1)) - 1"
    with: "(3, 1)) + 1"
    say: "The weights lie between 1 and 3. The shift goes the wrong way."
  - replace: "f(W.T @ X0)"
    with: "f(f(W.T @ X0))"
    say: "`f` is applied twice. The weighted sum goes through it once."
  - replace: "1 + np.exp(-x)"
    with: "np.exp(1 - x)"
    say: "The 1 is inside the exponent. Work out exp(-x) first, and then add 1."
  - replace: "[[0], [0], [1], [1]]"
    with: "[[1], [1], [1], [1]]"
    say: "`y` holds the last column of `X`. The targets are the first column."

also_right:
  - replace: 1 / (1 + np.exp(-x))
    with: 0.5 + 0.5 * np.tanh(x / 2)
  - replace: W = 2 * np.random.random((3, 1)) - 1
    with: |-
      W = np.random.random((3, 1))
      print(W)
      W = 2 * W - 1
  - replace: 2 * np.random.random((3, 1)) - 1
    with: np.random.uniform(-1, 1, (3, 1))
  - replace: np.array([[0], [0], [1], [1]])
    with: X[:, :1]
