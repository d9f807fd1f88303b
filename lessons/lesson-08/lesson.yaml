title: Activation functions

steps:
  - title: ReLU
    text: |
      A linear layer can only draw straight lines, and so can a whole stack of them. To learn curves, a network
      passes each neuron's result through an **activation function**, which has a bend in it.

      The simplest is **ReLU**, the rectified linear unit. It keeps positive numbers, and turns negative ones into 0.
      So `[-2, 0.5, 3]` becomes `[0, 0.5, 3]`.

      An `if` cannot decide for a whole array, but `np.maximum` works entry by entry:

      ```python
      a = np.array([1, 7, 4])
      np.maximum(a, 5)  # [5, 7, 5]: the larger of each entry and 5
      np.max(a)         # 7: a different function, the largest entry
      ```
    task: >-
      Finish `relu` in `activations.py`. It has to work on one number and on an array of any shape. Leave `x` itself
      as it was.
    plot:
      title: ReLU has one bend
      x_label: x
      y_label: relu(x)
      x: np.linspace(-3, 3, 61)
      curves:
        your ReLU: relu(x)
    hints:
      - For each entry, ReLU picks the larger of two numbers. One is the entry. What is the other?
      - Python's own `max` fails on arrays, and `np.max` boils them down. You need the one with the longer name.
      - Call `np.maximum` as the example does, with `x` and 0, and return the result.
    checks:
      - title: relu works on arrays and numbers
        value: relu(x)
        expect: [0, 0.5, 3]
        examples:
          - {x: "np.array([-2, 0.5, 3])"}
          - {x: "np.array([[-1, 0, 40], [0.125, -0.01, -7]])"}
          - {x: -3}
          - {x: 2.5}
        given: &arrays
          shape: rng.permutation([2, 3, 4])[:rng.integers(1, 3)]
          x: rng.uniform(-4, 4, shape).round(1)
        trials: 6
      - title: relu leaves its input as it was
        value: '{"result": relu(x), "x afterwards": x}'
        examples: [{x: "np.array([-2, 0.5, 3])"}]
        given: *arrays
        trials: 6

  - title: The sigmoid
    text: |
      For a yes-or-no answer we want a number between 0 and 1. The **sigmoid** squeezes any number into that range,
      along a smooth S:

      $$sigmoid(x) = \frac{1}{1 + e^{-x}}$$

      $e$ is a constant, about 2.718, and `np.exp(x)` is $e^x$, for each entry. It is always positive. For example:

      ```text
      x               -2       0       2
      np.exp(-x)     7.389     1     0.135
      sigmoid(x)     0.119    0.5    0.881
      ```
    task: >-
      Make `sigmoid` return 1 divided by (1 plus e to the power -x), for one number and for an array of any shape.
    question:
      ask: Roughly what is the sigmoid of -100?
      choices:
        - {answer: "-1", why: "Both the top and the bottom of the fraction are positive, so it is never negative."}
        - {answer: "0", right: true, why: "The bottom of the fraction is enormous, so the result is just above 0."}
        - {answer: "1", why: "That is the sigmoid of +100. Here $-x$ is 100, so the bottom of the fraction is enormous."}
    plot:
      title: The sigmoid stays between 0 and 1
      x_label: x
      y_label: sigmoid(x)
      x: np.linspace(-6, 6, 61)
      curves:
        your sigmoid: sigmoid(x)
    hints:
      - Work from the inside out. Negate `x`, take `np.exp`, add 1, and then divide.
      - Python divides before it adds, so the whole bottom of the fraction needs brackets.
      - The bottom is `1 + np.exp(-x)`. Return 1 divided by all of that.
    checks:
      - title: sigmoid works on arrays and numbers
        value: sigmoid(x)
        expect: [0.119, 0.5, 0.881]
        examples: &edge_cases
          - {x: "np.array([-2, 0, 2])"}
          - {x: "np.array([[-12, 0.5, 12], [1, -1, 3]])"}
          - {x: 1}
          - {x: -0.5}
        given: *arrays
        trials: 6

  - title: tanh
    text: |
      **tanh**, the hyperbolic tangent, is an S too. It runs from -1 to 1, so its outputs are centered on 0, which
      helps the next layer to learn:

      $$tanh(x) = \frac{e^x - e^{-x}}{e^x + e^{-x}}$$

      At 1 it is (2.718 - 0.368) / (2.718 + 0.368) = 0.762, and at 0 it is 0.

      numpy has it ready-made as `np.tanh`, which you can use in later lessons.
    task: >-
      Make `tanh` return the formula's value, for one number and for an array of any shape. Build it yourself, without
      calling a ready-made `tanh`.
    plot:
      title: tanh is steeper, and goes below 0
      x_label: x
      y_label: output
      x: np.linspace(-4, 4, 81)
      curves:
        your tanh: tanh(x)
        your sigmoid: sigmoid(x)
    hints:
      - The formula has only two ingredients, and each appears twice. Give them names.
      - The ingredients are `np.exp(x)` and `np.exp(-x)`.
      - Divide their difference by their sum, with brackets around each. The one with `-x` is the one that is subtracted.
    checks:
      - title: tanh works on arrays and numbers
        value: tanh(x)
        expect: [-0.964, 0, 0.964]
        examples: *edge_cases
        given: *arrays
        trials: 6
      - title: tanh is your own
        rule: Build it from `np.exp`, without calling a ready-made `tanh`.
        forbid: [call tanh]
        inside: tanh

  - title: Bend a network
    text: |
      Put an activation function $f$ between two linear layers, and the network can draw more than straight lines.
      Each hidden neuron adds a bend:

      $$hidden = f(X W_1 + b_1)$$

      $$output = hidden \, W_2 + b_2$$

      Say the first layer gives `[3, -2]`. ReLU makes that `[3, 0]`. If the second layer has the weights `[2, 5]` and
      the bias -10, the output is 6 + 0 - 10 = -4.

      A function can be passed like any other value. In `network(..., relu)`, the parameter `f` is `relu`, so
      `f(a)` means `relu(a)`.
    task: >-
      Make `network` return the output for the batch `X`, with a row for each example. The products are matrix
      products. Apply `f` to the hidden layer only.
    plot:
      title: The same three hidden neurons, with and without a bend
      x_label: input
      y_label: output
      x: np.linspace(-2, 2, 41)
      curves:
        with ReLU: |-
          np.ravel(network(x[:, None], np.ones((1, 3)), np.array([1, 0, -1]), np.array([[1], [-2], [1.5]]), np.zeros(1), relu))
        no activation: |-
          np.ravel(network(x[:, None], np.ones((1, 3)), np.array([1, 0, -1]), np.array([[1], [-2], [1.5]]), np.zeros(1), lambda a: a))
    hints:
      - Write one line for each formula. Each layer is a matrix product, `@`, plus its biases.
      - The whole of the first layer's result goes inside the brackets of `f`, its biases too.
      - Keep what `f` gives for the first layer in a variable. Use it as the batch for the second layer,
        and return that layer's result.
    checks:
      - title: network puts f between the layers
        setup: |
          f = {"relu": relu, "sigmoid": sigmoid, "tanh": tanh}[activation]
        value: |
          network(X, W1, b1, W2, b2, f)  # f is the activation
        expect: [[-4]]
        examples:
          - {activation: "'relu'", X: "np.array([[2]])", W1: "np.array([[1, -2]])", b1: "np.array([1, 2])",
             W2: "np.array([[2], [5]])", b2: "np.array([-10])"}
          - {activation: "'sigmoid'", sizes: [2, 2, 2, 2]}
          - {activation: "'tanh'"}
        given:
          activation: str(rng.choice(["relu", "sigmoid", "tanh"]))
          sizes: rng.permutation([1, 2, 3, 4])
          X: rng.integers(-3, 4, sizes[:2])
          W1: rng.uniform(-1, 1, sizes[1:3]).round(1)
          b1: rng.uniform(-1, 1, sizes[2]).round(1)
          W2: rng.uniform(-2, 2, sizes[2:]).round(1)
          b2: rng.uniform(-2, 2, sizes[3]).round(1)
        trials: 6

mistakes:
  - replace: np.maximum(x, 0)
    with: np.minimum(x, 0)
    say: The negative entries are kept and the positive ones become 0. It should be the other way round.
  - replace: np.maximum(x, 0)
    with: np.abs(x)
    say: Negative entries are made positive. They should become 0.
  - replace: np.maximum(x, 0)
    with: np.max(x, 0)
    say: That finds the largest entries along axis 0, as `np.max(x, 0)` does. To compare each with 0, use `np.maximum`.
  - replace: np.maximum(x, 0)
    with: np.where(x > 0, 1, 0)
    say: That only tells whether each entry is positive. A positive entry should keep its own value.
  - replace: np.maximum(x, 0)
    with: np.clip(x, 0, 1)
    say: Entries above 1 are cut down to 1. ReLU has no upper limit.
  - replace: np.maximum(x, 0)
    with: np.maximum(x, 0, out=x) if np.ndim(x) else max(x, 0)
    say: The result is right, but the negative entries of `x` itself are overwritten. Return a new array instead.
  - replace: return np.maximum(x, 0)
    with: "x[x < 0] = 0\n    return x"
    say: A single number has no entries to assign to. `np.maximum` works on numbers too, and leaves `x` as it was.
  - replace: 1 / (1 + np.exp(-x))
    with: 1 / (1 + np.exp(x))
    say: The curve is mirrored, falling from 1 to 0. The power of e should be `-x`.
  - replace: 1 / (1 + np.exp(-x))
    with: 1 / 1 + np.exp(-x)
    say: That is `1 + np.exp(-x)`, the bottom of the fraction. Put all of it in brackets, and divide 1 by it.
  - replace: 1 / (1 + np.exp(-x))
    with: 1 / (1 - np.exp(-x))
    say: The power of e is subtracted from 1, or negated as a whole. It should be added to 1.
  - replace: 1 / (1 + np.exp(-x))
    with: 1 / (1 + 2.718 ** (-x))
    say: That is very close, but 2.718 is only roughly e. `np.exp` has all the digits.
  - replace: (up - down) / (up + down)
    with: (down - up) / (up + down)
    say: The curve has the opposite sign. On top, subtract `np.exp(-x)` from `np.exp(x)`.
  - replace: (up - down) / (up + down)
    with: (up + down) / (up - down)
    say: The fraction is upside down. The difference goes on top, and the sum below.
  - replace: (up - down) / (up + down)
    with: up - down / up + down
    say: Only the middle two terms are divided. Put brackets around the whole top, and around the whole bottom.
  - replace: (up - down) / (up + down)
    with: (up - down) / up + down
    say: The top is divided by `np.exp(x)` alone. Put brackets around the whole bottom of the fraction.
  - replace: (up - down) / (up + down)
    with: 2 * sigmoid(x) - 1
    say: The curve runs from -1 to 1, but it is only half as steep as tanh. It is the tanh of `x / 2`.
  - replace: f(X @ W1 + b1)
    with: X @ W1 + b1
    say: The activation function is never applied, so the network is still a straight line. Pass the first layer through `f`.
  - replace: f(X @ W1 + b1)
    with: f(X @ W1) + b1
    say: The first biases are added after `f`. They belong inside its brackets.
  - replace: f(X @ W1 + b1)
    with: relu(X @ W1 + b1)
    say: The network always uses ReLU. Call `f`, so that it uses whichever function it is given.
  - replace: f(X @ W1 + b1)
    with: sigmoid(X @ W1 + b1)
    say: The network always uses the sigmoid. Call `f`, so that it uses whichever function it is given.
  - replace: f(X @ W1 + b1)
    with: tanh(X @ W1 + b1)
    say: The network always uses tanh. Call `f`, so that it uses whichever function it is given.
  - replace: f(X @ W1 + b1)
    with: f(X) @ W1 + b1
    say: "`f` is applied to the inputs. Work out the first layer, and apply `f` to its result."
  - replace: hidden @ W2 + b2
    with: f(hidden @ W2 + b2)
    say: "`f` is applied to the output too. Here it belongs on the hidden layer only."
  - replace: hidden @ W2 + b2
    with: f((X @ W1 + b1) @ W2 + b2)
    say: "`f` comes after both layers. It has to come between them."
  - replace: hidden @ W2 + b2
    with: hidden @ W2
    say: The second layer's biases, `b2`, never get added.

also_right:
  - replace: np.maximum(x, 0)
    with: (x + abs(x)) / 2
  - replace: np.maximum(x, 0)
    with: np.where(x < 0, 0, x)
  - replace: 1 / (1 + np.exp(-x))
    with: np.e**x / (np.e**x + 1)
  - replace: (up - down) / (up + down)
    with: 2 * sigmoid(2 * x) - 1
  - replace: return hidden @ W2 + b2
    with: return np.array([np.dot(f(np.dot(row, W1) + b1), W2) + b2 for row in X])
