title: Linear on batches

steps:
  - title: Many examples at once
    text: |
      So far a neuron has seen one example at a time. It is much faster to stack the examples as the rows of a
      matrix `X`, called a **batch**, and handle them all at once.

      A matrix `@` a flat array takes the weighted sum of each row. The bias is then broadcast to all of them:

      ```text
        X          w                    b
      1  2                      0                 10
      3  0   @  [2, -1]   =     6   +  10    =    16
      4  5                      3                 13
      (3, 2)     (2,)         (3,)               (3,)
      ```
    task: >-
      In `miniflow.py`, make `neuron_outputs` return a flat array with one output for each row of `X`. `w` has a
      weight for each column of `X`, and `b` is a number.
    hints:
      - The shapes are (examples, inputs) and (inputs,). Which operator makes the shared size disappear?
      - "`X` goes on the left, so that each of its rows meets the weights."
      - Take the product of `X` and `w` with `@`, then add the bias once, and return the result.
    checks:
      - title: One output for each example
        value: neuron_outputs(X, w, b)
        expect: [10, 16, 13]
        examples:
          - {X: "np.array([[1, 2], [3, 0], [4, 5]])", w: "np.array([2, -1])", b: 10}
          - {X: "np.array([[1, 2], [3, 4]])", w: "np.array([0.125, -2])", b: 1}
          - {shape: [1, 3]}
          - {shape: [3, 1]}
        given:
          shape: rng.permutation([2, 3, 4])[:2]
          X: rng.integers(-5, 10, shape)
          w: rng.uniform(-3, 3, shape[1]).round(1)
          b: round(rng.uniform(-5, 5), 1)
        trials: 6

  - title: Many neurons make a layer
    text: |
      A **layer** is several neurons that read the same inputs. Each neuron's weights are one *column* of a matrix
      `W`, and each has its own bias in a flat array `b`. For 2 inputs and 3 neurons:

      ```text
                     neuron 0   neuron 1   neuron 2
      W   input 0        2          0          1        shape (2, 3)
          input 1       -1          1          1
      b                 10         20         30        shape (3,)
      ```

      `np.zeros` makes an array of zeros in the shape that you give it, such as `np.zeros(4)` or
      `np.zeros((4, 5))`. A function returns two things with a comma between them: `return first, second`.
    task: >-
      Make `blank_layer` return `W` and then `b`, both filled with zeros, in the right shapes for a layer with
      `n_inputs` inputs and `n_neurons` neurons.
    question:
      ask: A layer has 4 inputs and 3 neurons, and gets a batch of 100 examples. Not counting biases, how many weights does it have?
      typed: true
      choices:
        - {answer: "12", right: true, why: "Each of 3 neurons has 4 weights, and every example uses the same ones."}
        - {answer: "1200", why: "All the examples share the same weights, so the size of the batch does not count."}
        - {answer: "15", why: "That counts the 3 biases too."}
        - {answer: "7", why: "Every neuron has its own weight for every input, so multiply."}
    hints:
      - In the picture, what does each row of `W` stand for, and each column? What is there one bias for?
      - "`W` has a row for each input and a column for each neuron. Its shape goes in its own pair of brackets."
      - Give `np.zeros` the shape `(n_inputs, n_neurons)` for `W`. Make a flat `b` with a zero for each neuron,
        and return both.
    checks:
      - title: blank_layer has the right shapes
        value: blank_layer(n_inputs, n_neurons)
        examples:
          - {n_inputs: 2, n_neurons: 3}
          - {n_inputs: 3, n_neurons: 1}
          - {n_inputs: 1, n_neurons: 2}
        given:
          sizes: rng.permutation([2, 3, 4, 5])
          n_inputs: sizes[0]
          n_neurons: sizes[1]
        trials: 6

  - title: The whole layer on the whole batch
    text: |
      One matrix product pairs every example, a row of `X`, with every neuron, a column of `W`. Broadcasting then
      adds the biases to each row:

      $$XW + b$$

      ```text
        X           W                b               result
      1  2       2  0  1                           10  22  33
      3  0   @  -1  1  1   +   [10, 20, 30]   =    16  20  33
      4  5                                         13  25  39
      ```

      The result has a row for each example and a column for each neuron. Its first column is the one from step 1.

      The three arrays are fetched for you, and can have any sizes that fit.

      Books often write $W^T x$, for one example $x$ that stands as a column. It gives the same weighted sums, and
      lesson 9 tries it. Our examples are rows, so `X` goes on the left.
    task: >-
      Finish `Linear.forward`: store the whole layer's result in `self.value`. Start afresh on each call, and leave
      the three arrays as they were.
    hints:
      - Compare the picture with the one in step 1. How much of the calculation has changed?
      - (examples, inputs) @ (inputs, neurons) already fits, so nothing needs a transpose or a loop.
      - Take the product of `X` and `W` with `@`, add `b` with `+`, and assign the result to `self.value`.
    checks:
      - title: Linear handles a batch
        setup: |
          inputs, weights, bias = Input(), Input(), Input()
          layer = Linear(inputs, weights, bias)
          graph = topological_sort({inputs: X, weights: W, bias: b})
        value: forward_pass(layer, graph)
        expect: [[10, 22, 33], [16, 20, 33], [13, 25, 39]]
        examples:
          - X: np.array([[1, 2], [3, 0], [4, 5]])
            W: np.array([[2, 0, 1], [-1, 1, 1]])
            b: np.array([10, 20, 30])
          - {X: "np.array([[1, 2], [3, 4]])", W: "np.array([[2, 0.125], [-1, 5]])", b: "np.array([1, -3])"}
          - {X: "np.array([[1, 2, 3]])", W: "np.array([[1, 0], [2, 5], [0, -1]])", b: "np.array([0.5, -1.25])"}
          - {sizes: [3, 2, 1]}
        given: &layer
          sizes: rng.permutation([2, 3, 4])
          X: rng.integers(-5, 10, sizes[:2])
          W: rng.uniform(-3, 3, sizes[1:]).round(1)
          b: rng.uniform(-5, 5, sizes[2]).round(1)
        trials: 6
      - title: Later passes are right too
        setup: |
          inputs, weights, bias = Input(), Input(), Input()
          layer = Linear(inputs, weights, bias)
          for batch in X + 1, X:
              forward_pass(layer, topological_sort({inputs: batch, weights: W, bias: b}))
          graph = topological_sort({inputs: X, weights: W, bias: b})
        value: |
          forward_pass(layer, graph)  # after passes on X + 1 and on X
        examples: [{sizes: [1, 3, 2]}]
        given: *layer
        trials: 6

  - title: Stack two layers
    text: |
      A layer's result has a row for each example, so it is a batch too, and another layer can read it. A layer in
      the middle of a network is called **hidden**.

      ```text
        x ----- first layer ----> hidden ----- second layer ----> output
      (5, 2)     w1 (2, 4)        (5, 4)        w2 (4, 1)         (5, 1)
                 b1 (4,)                        b2 (1,)
      ```

      Here 5 examples with 2 inputs each go through 4 hidden neurons, and then through 1 output neuron.
      `Linear(inputs, weights, bias)` takes three nodes, and not their values.

      `two_layers` receives five `Input` nodes. The check feeds them and runs the graph.
    task: >-
      In `two_layers`, make a `Linear` node that reads `x` with `w1` and `b1`, and a second that reads the first with
      `w2` and `b2`. Return the second node.
    question:
      ask: With one input, a first layer gives $2x + 1$. A second multiplies that by 3 and adds 4. What do they give together?
      choices:
        - {answer: "$6x + 5$", why: "The second weight multiplies all that the first layer gives, its bias too."}
        - answer: "$6x + 7$"
          right: true
          why: One layer with weight 6 and bias 7 would do the same. The next lesson adds what makes stacking worthwhile.
        - {answer: "$5x + 5$", why: "The second layer multiplies the result of the first. The two are not added."}
    hints:
      - You are only wiring nodes together here. There is no arithmetic, and no `.value`.
      - The first argument of `Linear` can be any node, even another `Linear`.
      - Keep the first layer's node in a variable. Pass it as the inputs of a second `Linear`, and return that one.
    checks:
      - title: The second layer reads the first
        setup: |
          inputs = [Input() for _ in range(5)]

          def run(output):
              graph = topological_sort(dict(zip(inputs, [X, W1, b1, W2, b2])))
              return output and forward_pass(output, graph)
        value: |
          run(two_layers(*inputs))  # five Input nodes, fed these arrays
        examples:
          - {sizes: [1, 1, 1, 1], X: "np.array([[5]])", W1: "np.array([[2]])", b1: "np.array([1])",
             W2: "np.array([[3]])", b2: "np.array([4])"}
          - {sizes: [3, 2, 2, 2]}
        expect: [[37]]
        given:
          sizes: rng.permutation([1, 2, 3, 4])
          X: rng.integers(1, 6, sizes[:2])
          W1: rng.integers(-6, 7, sizes[1:3]) / 2
          b1: rng.integers(1, 5, sizes[2])
          W2: rng.integers(-6, 7, sizes[2:]) / 2
          b2: rng.integers(5, 10, sizes[3])
        trials: 6

mistakes:
  - replace: X @ w + b
    with: X @ w
    say: The weighted sums are right, but the bias never gets added.
  - replace: X @ w + b
    with: X * w + b
    say: The inputs are multiplied by the weights, but each row's products are never added up. `@` does both.
  - replace: X @ w + b
    with: np.sum(X * w) + b
    say: The products of all the examples are added into one number. Each row needs a weighted sum of its own.
  - replace: X @ w + b
    with: np.sum(X * w + b, axis=1)
    say: The bias is added once for every input. Add it only once, after the weighted sum.
  - replace: X @ w + b
    with: w @ X + b
    say: The weights meet the columns of `X`, but the examples are its rows. Put `X` on the left of `@`.
  - replace: X @ w + b
    with: np.sum(X * w, axis=0) + b
    say: The products are added down the columns, which mixes the examples. Add along each row, as `@` does.
  - replace: np.zeros((n_inputs, n_neurons))
    with: np.zeros((n_neurons, n_inputs))
    say: "`W` has a row for each neuron. It should have a row for each input, and a column for each neuron."
  - replace: np.zeros(n_neurons)
    with: np.zeros(n_inputs)
    say: There is a bias for each input. There should be one for each neuron.
  - replace: np.zeros(n_neurons)
    with: np.zeros((n_neurons, 1))
    say: "`b` is a column. It should be flat, so that it is broadcast to every row of the batch."
  - replace: np.zeros((n_inputs, n_neurons)), np.zeros(n_neurons)
    with: np.zeros(n_neurons), np.zeros((n_inputs, n_neurons))
    say: The two arrays are right, but the biases come first. Return `W` and then `b`.
  - replace: X @ W + b
    with: X @ W
    say: The matrix product is right, but the biases never get added.
  - replace: X @ W + b
    with: X * W + b
    say: "`X` and `W` are multiplied entry by entry, as `*` does. Weighted sums need the matrix product, `@`."
  - replace: X @ W + b
    with: W @ X + b
    say: The product is the wrong way round. The rows of `X` should meet the columns of `W`, so `X` goes on the left.
  - replace: X @ W + b
    with: X @ W.T + b
    say: "`W` is transposed, but it already has a column for each neuron. Use it as it is."
  - replace: X @ W + b
    with: X @ (W + b)
    say: The biases are added to the weights. Take the matrix product first, and add `b` to its result.
  - replace: X @ W + b
    with: X @ W + b.reshape(-1, 1)
    say: The biases are used as a column, one for each example. Each belongs to a neuron, so leave `b` flat.
  - replace: X @ W + b
    with: X @ W + np.sum(b)
    say: Every neuron gets the sum of all the biases. Add `b` as it is, so that each gets only its own.
  - replace: X @ W + b
    with: X @ W + b + (0 if self.value is None else self.value)
    say: The first pass is right, but later ones add to the old `self.value`. Start afresh on each call.
  - replace: return Linear(hidden, w2, b2)
    with: return hidden
    say: That is the result of the first layer alone. Return the node of the second layer.
  - replace: Linear(hidden, w2, b2)
    with: Linear(hidden.value, w2, b2)
    say: A layer is given None in place of a node. Nothing has a `.value` yet, so pass the nodes themselves.
  - replace: Linear(hidden, w2, b2)
    with: Linear(x, w2, b2)
    say: The second layer reads `x` directly, so the first is skipped. It should read the first layer's node.
  - replace: Linear(hidden, w2, b2)
    with: Linear(hidden, w2, b1)
    say: The second layer uses the biases of the first. Give it `b2`.

also_right:
  - replace: X @ w + b
    with: "[b + sum(row * w) for row in X]"
  - replace: np.zeros((n_inputs, n_neurons)), np.zeros(n_neurons)
    with: "[np.array([[0] * n_neurons] * n_inputs), np.array([0] * n_neurons)]"
  - replace: self.value = X @ W + b
    with: |-
      self.value = np.zeros((len(X), len(b)))
              for i, row in enumerate(X):
                  for j in range(len(b)):
                      self.value[i, j] = np.dot(row, W[:, j]) + b[j]
