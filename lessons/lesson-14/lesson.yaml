title: A hidden layer learns XOR

steps:
  - title: Two layers
    text: |
      **XOR** is 1 when exactly one of its two inputs is 1. One neuron cannot learn it. A neuron splits its inputs
      with a straight line, and no line has both 1s on one side and both 0s on the other:

      ```text
      second input 1 |  1   0
      second input 0 |  0   1
         first input    0   1
      ```

      So we put a **hidden layer** of neurons in front. Each draws its own line, and the output neuron combines
      their answers. We use plain arrays, with no nodes. Each layer is $XW + b$ as in lesson 7, then an activation:

      ```text
      layer    reads    weights     biases   activation   gives
      hidden   X (4,2)  W1 (2,8)    b1 (8,)  np.tanh      hidden (4,8)
      output   hidden   W2 (8,1)    b2 (1,)  sigmoid      out (4,1)
      ```

      In every step, the checks use other sizes too. Once `forward` works, the plot shows two hidden neurons with weights
      chosen by hand. Move the second one's line with the left and right arrows, until XOR comes out right.
    task: >-
      In `xor.py`, make `forward` return two arrays: `hidden`, then `out`. `sigmoid` is given, and `net` is the list
      `[W1, b1, W2, b2]`.
    question:
      ask: Without the tanh, could the two layers learn XOR?
      choices:
        - answer: Yes, with enough hidden neurons
          why: However many there are, a weighted sum of weighted sums is just another weighted sum.
        - answer: No, they would act as one neuron
          right: true
          why: Two linear layers make one linear layer. The tanh between them lets the dividing line bend.
    plot:
      title: Two hidden neurons draw two lines
      x_label: first input
      y_label: second input
      setup: |
        def by_hand(line):
            return [np.full((2, 2), 8.0), np.array([-4.0, -8.0 * line]), np.array([[4.0], [-4.0]]), np.array([-4.0])]
      slider: {name: line, values: "[0.75, 1.25, 1.5, 1.75, 2.25, 2.5]", start: 2.5}
      text: |
        "outputs " + " ".join(f"{out:.2f}" for out in np.ravel(forward(X, by_hand(line))[1])) + ", targets 0 1 1 0"
      dots:
        target 0: np.array([[0, 0], [1, 1]])
        target 1: np.array([[0, 1], [1, 0]])
      regions: np.ravel(forward(points, by_hand(line))[1])
    hints:
      - Work out one layer at a time. The second reads what the first gave, after its activation.
      - The hidden layer's weighted sums are `X @ W1 + b1`. Put all of that inside `np.tanh`.
      - Do the same with `hidden`, `W2`, `b2` and `sigmoid`. Return both results, with a comma between them.
    checks:
      - title: forward gives both layers
        value: forward(X, [W1, b1, W2, b2])
        given: &network
          n: rng.integers(4, 6)
          m: rng.integers(2, 4)
          size: 5 - m
          X: rng.uniform(-2, 2, (n, m)).round(1)
          y: rng.permutation(np.arange(n) % 2).reshape(n, 1)
          W1: rng.uniform(-1, 1, (m, size)).round(1)
          b1: rng.uniform(-1, 1, size).round(1)
          W2: rng.uniform(-2, 2, (size, 1)).round(1)
          b2: rng.uniform(-1, 1, 1).round(1)
        trials: 6

  - title: The slopes for one layer
    text: |
      A layer's **delta** holds the slope of the loss for each of its weighted sums. It has a row for each example
      and a column for each neuron.

      As in lesson 12, the slopes for the weights are a matrix product: the layer's inputs, transposed, with its
      delta. A bias goes straight into its neuron's sum in every row, so its slope is the total of that neuron's column:

      ```text
      inputs    delta          weight slopes     bias slopes
        1       0.1   0.2       0.7   0.0         0.4   0.1
        2       0.3  -0.1
      ```

      For example, 1 × 0.1 + 2 × 0.3 = 0.7, and 0.1 + 0.3 = 0.4.
    task: >-
      Make `layer_slopes` return the weights' slopes, then the biases' slopes as a flat array. Do not divide by the
      number of rows: that is already in `delta`.
    hints:
      - With inputs of shape (4, 2) and a delta of shape (4, 8), the results have shapes (2, 8) and (8,).
      - The weights' slopes are a matrix product, with `inputs.T` on the left.
      - To total each column of `delta`, sum it with `axis=0`. Return the product first, then those totals.
    checks:
      - title: A layer's slopes agree with a nudge
        gradient: layer_slopes(inputs, delta)
        of: delta * (inputs @ W + b)
        wrt: [W, b]
        given:
          shape: rng.permutation([2, 3, 4]).tolist()
          inputs: rng.integers(-3, 4, shape[:2]).astype(float)
          delta: rng.uniform(-1, 1, (shape[0], shape[2])).round(1)
          W: np.zeros(shape[1:])
          b: np.zeros(shape[2])
        trials: 6

  - title: Back to the hidden layer
    text: |
      The hidden layer has no targets, so its delta comes from backpropagation. The output's delta goes back through
      two links:

      1. **The weights.** As in `Mul`, a hidden neuron gets the delta times the weight that it was multiplied by. If it
         feeds several outputs, these add up. That is a weighted sum with the neuron's *row* of `W2`. But `@` reads
         *columns* on its right, so going back takes `W2.T`.
      2. **The tanh.** Its slope is $1 - h^2$, where $h$ is what it gave. This link multiplies entry by entry.

      ```text
      forward   hidden (4, 8)  @  W2   (8, 1)   gives (4, 1)
      back      delta  (4, 1)  @  W2.T (1, 8)   gives (4, 8)
      ```

      For one example, with an output delta of 0.1:

      ```text
      neuron   weight   hidden    its delta
      first      2       0.5      0.1 *  2 * (1 - 0.25)  =   0.15
      second    -3       0.0      0.1 * -3 * (1 - 0)     =  -0.3
      ```

      The check also tries output layers with several neurons.
    task: >-
      Make `pass_back` return the hidden layer's delta, which has the shape of `hidden`. `hidden` has already been
      through the tanh.
    question:
      ask: A hidden neuron feeds two outputs, with weights 2 and -1. Their deltas are 3 and 4. What comes back to it, before the tanh's link?
      typed: true
      choices:
        - {answer: "2", right: true, why: "3 × 2 + 4 × -1: the deltas, weighted by its row of `W2`."}
        - {answer: "7", why: "Each delta is multiplied by the weight that it comes back through."}
        - {answer: "10", why: "Mind the sign of the second weight."}
    hints:
      - "`delta` has shape (4, 1) and `W2.T` has shape (1, 8). In which order do they give (4, 8)?"
      - The first link is `delta @ W2.T`. The second is made from `hidden` alone.
      - Subtract the square of `hidden` from 1, inside brackets. Multiply the first link by that, with `*`.
    checks:
      - title: The hidden delta agrees with a nudge
        gradient: |
          hidden = np.tanh(sums)
          pass_back(delta, W2, hidden)
        of: delta * (np.tanh(sums) @ W2)
        wrt: sums
        examples: [{shape: [2, 3, 1]}]
        given:
          shape: rng.permutation([2, 3, 4]).tolist()
          sums: rng.uniform(-1.5, 1.5, shape[:2]).round(1)
          W2: rng.uniform(-2, 2, shape[1:]).round(1)
          delta: rng.uniform(-1, 1, (shape[0], shape[2])).round(1)
        trials: 6

  - title: The whole gradient
    text: |
      Now join the pieces. `gradients` already runs the forward pass, and works out the output layer's delta,
      `delta2`, just as you did for the perceptron. The rest goes from back to front:

      ```text
      delta2  with hidden  ->  the slopes for W2 and b2
        |
        | pass_back
        v
      delta1  with X       ->  the slopes for W1 and b1
      ```

      Two results are caught with two names: `dW, db = layer_slopes(...)`.

      The plot then follows your slopes downhill. A single hidden neuron gets stuck, since it has only one line to draw.
    task: >-
      Make `gradients` return a list of four arrays: the slopes for `W1`, `b1`, `W2` and `b2`, in that order.
    plot:
      title: The loss after each step
      x_label: step
      y_label: loss
      setup: |
        def losses_with(size):
            net, losses = new_net(size), []
            for _ in range(120):
                slopes = gradients(X, y, net)
                net = [net[i] - 3 * slopes[i] for i in range(4)]
                losses.append(loss(X, y, net))
            return losses
      x: np.arange(1, 121)
      curves:
        8 hidden neurons: losses_with(8)
        1 hidden neuron: losses_with(1)
    hints:
      - You need `pass_back` once, and `layer_slopes` once for each layer.
      - Give `layer_slopes` what the layer read and that layer's own delta. The output layer read `hidden`.
      - Get `delta1` from `delta2`, `W2` and `hidden`. Pair it with `X`, and put those two slopes first in the list.
    checks:
      - title: Every slope agrees with a nudge
        gradient: gradients(X, y, [W1, b1, W2, b2])
        of: loss(X, y, [W1, b1, W2, b2])
        wrt: [W1, b1, W2, b2]
        given: *network
        trials: 6

  - title: Learn XOR
    text: |
      Gradient descent works as before, with four arrays to move in place of one. Each loses `rate` times its own
      slopes. With a rate of 3, a bias of 0.5 whose slope is 0.1 becomes 0.5 - 3 × 0.1 = 0.2. A list does no
      arithmetic, so move the arrays one at a time.

      The check trains 8 hidden neurons for 120 steps, and each output should end within 0.2 of its target.

      The plot shows the same run. It shades every point by the network's answer there. The border between the two
      answers is the **decision boundary**. Move through the steps, and watch it bend until it parts the 1s from the 0s.
    task: >-
      Make `step` call `gradients` once, move all four arrays, and return them as a list, in the same order as `net`.
      Then watch it learn, with the right arrow.
    hints:
      - "`net` and the result of `gradients` are in the same order, so each array has its slopes at the same position."
      - Unpack both lists into four names each, or go through them together with `zip`.
      - For each pair, take `rate` times the slopes away from the array. Collect the four results, and return them.
    plot:
      title: The decision boundary during training
      x_label: first input
      y_label: second input
      setup: |
        history = [new_net(8)]
        for _ in range(120):
            history.append(step(X, y, [array.copy() for array in history[-1]], 3.0))
      slider: {name: steps, values: "[*range(0, 60, 3), *range(60, 121, 10)]"}
      text: |
        "outputs " + " ".join(f"{out:.2f}" for out in np.ravel(forward(X, history[int(steps)])[1])) + ", targets 0 1 1 0"
      dots:
        target 0: np.array([[0, 0], [1, 1]])
        target 1: np.array([[0, 1], [1, 0]])
      regions: np.ravel(forward(points, history[int(steps)])[1])
    checks:
      - title: One step is right
        value: step(X, y, [W1, b1, W2, b2], rate)
        given:
          <<: *network
          rate: rng.choice([0.3, 0.5, 1.5, 2.5])
        trials: 6
      - title: The network learns XOR
        setup: |
          net = new_net(8)
          for _ in range(120):
              net = step(X, y, net, 3.0)
        value: |
          forward(X, net)[1]  # the outputs, after 120 calls of step
        condition: |
          worst_error = np.abs(np.ravel(value) - [0, 1, 1, 0]).max()
          worst_error < 0.2
        say: outputs within 0.2 of 0, 1, 1 and 0

mistakes:
  - replace: np.tanh(X @ W1 + b1)
    with: X @ W1 + b1
    say: The hidden layer gives its bare weighted sums. Put them through `np.tanh`.
  - replace: np.tanh(X @ W1 + b1)
    with: sigmoid(X @ W1 + b1)
    say: The hidden layer uses the sigmoid. In this network it uses `np.tanh`, and only the output uses the sigmoid.
  - replace: np.tanh(X @ W1 + b1)
    with: np.tanh(X @ W1) + b1
    say: The hidden biases are added after the tanh. They belong inside it, in the weighted sum.
  - replace: X @ W1 + b1
    with: X @ W1
    and: [{replace: hidden @ W2 + b2, with: hidden @ W2}]
    say: The biases are never added. Each layer adds its own to the matrix product, before the activation.
  - replace: sigmoid(hidden @ W2 + b2)
    with: hidden @ W2 + b2
    say: The hidden layer is right, but the output is a bare weighted sum. Put it through `sigmoid`.
  - replace: "    return hidden, out"
    with: "    return out"
    say: The outputs are right, but later steps need the hidden layer too. Return `hidden`, then `out`.
  - replace: delta.sum(axis=0)
    with: delta.mean(axis=0)
    say: The biases' slopes are the means of the columns of `delta`. They should be the totals.
  - replace: delta.sum(axis=0)
    with: delta.sum()
    say: All of `delta` is added into one number. Each neuron has its own bias, so total each column, with `axis=0`.
  - replace: delta.sum(axis=0)
    with: delta.sum(axis=1)
    say: Each row of `delta` is totalled. A bias belongs to a neuron, which is a column, so use `axis=0`.
  - replace: inputs.T @ delta
    with: delta.T @ inputs
    say: The weights' slopes are transposed. They need a row for each input and a column for each neuron.
  - replace: " * (1 - hidden**2)"
    with: ""
    say: The delta goes back through the weights, but not through the tanh. Multiply it by the tanh's slope too.
  - replace: (1 - hidden**2)
    with: hidden * (1 - hidden)
    say: That uses the sigmoid's slope. The hidden layer uses tanh, whose slope is 1 minus the square of `hidden`.
  - replace: (1 - hidden**2)
    with: (1 - np.tanh(hidden) ** 2)
    say: The tanh is applied twice. `hidden` has been through it already, so square `hidden` itself.
  - replace: (1 - hidden**2)
    with: (1 - hidden) ** 2
    say: The whole of `1 - hidden` is squared. Square `hidden` first, then subtract it from 1.
  - replace: "[dW1, db1, dW2, db2]"
    with: "[dW2, db2, dW1, db1]"
    say: The slopes are right, but the output layer's come first. The order is `W1`, `b1`, `W2`, `b2`.
  - replace: net[i] - rate
    with: net[i] + rate
    say: The step goes uphill, with the slopes. Subtract, so that the loss falls.
  - replace: rate * slopes[i]
    with: slopes[i]
    say: The whole of each slope is subtracted, whatever the rate. Multiply it by `rate` first.
  - replace: rate * slopes[i]
    with: rate * slopes[i] * (i % 2 == 0)
    say: The weights move, but the biases stay as they were. All four arrays take a step.
  - replace: net[i] - rate * slopes[i]
    with: net[i]
    say: The network comes back unchanged. Working out new arrays does not put them in `net`, so return the new ones.

also_right:
  - replace: "return [net[i] - rate * slopes[i] for i in range(len(net))]"
    with: |-
      np.random.random(3)
          for array, slope in zip(net, slopes):
              array -= slope * rate
          return tuple(net)
  - replace: (delta @ W2.T) * (1 - hidden**2)
    with: np.dot(W2, delta.T).T * (1 + hidden) * (1 - hidden)
    and:
      - replace: pass_back(delta2, W2, hidden)
        with: delta2 * W2.ravel() / np.cosh(X @ W1 + b1) ** 2
      - replace: inputs.T @ delta, delta.sum(axis=0)
        with: "[sum(np.outer(row, d) for row, d in zip(inputs, delta)), sum(delta)]"
