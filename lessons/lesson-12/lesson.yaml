title: Gradient descent

steps:
  - title: All the slopes at once
    text: |
      The perceptron from lesson 9 is back, and this time it will learn. First it needs its **gradient**: the
      slope of the loss for every weight. Lesson 9 wrote $W^T x$ for one example as a column. Here all the examples are
      rows of `X`, so the same sums are `X @ W`, as in lesson 7.

      In lesson 11, each slope was a chain of three links. Two are the same for every weight, so multiply those
      once: `2 * (out - y)` and `out * (1 - out)`. The loss is a mean, so divide by the number of rows as well. The
      result is a column with a number for each row, called `delta`.

      A weight's slope is its column of `X` times `delta`, added up over the rows. `X.T` has those columns as
      its rows, so its matrix product with `delta` does that for all of them:

      ```text
       X       delta      slopes
      1  0      0.1       1 * 0.1  +  2 * -0.2  +  0 * 0.5  =  -0.3
      2  1     -0.2       0 * 0.1  +  1 * -0.2  +  1 * 0.5  =   0.3
      0  1      0.5
      ```
    task: >-
      In `descent.py`, make `gradient` return the slopes as a column, with the shape of `W`. `X` can have any number
      of rows and columns.
    hints:
      - "`out` and `y` are both columns, so `delta` is a column too, with one number for each row of `X`."
      - "`len(X)` is the number of rows. Keep `delta` in a variable of its own."
      - "`X.T` has one row for each weight. Use `@` to multiply it by `delta`, and return the result."
    checks:
      - title: The gradient agrees with a nudge
        gradient: gradient(X, y, W)
        of: loss(X, y, W)
        wrt: W
        given: &data
          n: rng.integers(3, 6)
          m: rng.choice([k for k in (2, 3, 4) if k != n])
          X: rng.uniform(-2, 2, (n, m)).round(1)
          y: rng.permutation(np.arange(n) % 2).reshape(n, 1)
          W: rng.uniform(-1, 1, (m, 1)).round(1)
        trials: 8

  - title: One step downhill
    text: |
      A positive slope says that raising the weight raises the loss, so the weight should go down. A negative one
      says the opposite. Either way, **subtract** the slope.

      A slope only holds close to where it was measured, so scale it by a number that you choose, the
      **learning rate**. With a rate of 0.5:

      ```text
      weight    slope      new weight
        1.0     -0.3       1.0 - 0.5 * -0.3  =  1.15
        2.0      0.3       2.0 - 0.5 *  0.3  =  1.85
      ```
    task: >-
      Make `step` move all the weights once, each by `rate` times its slope, downhill. Return the new weights.
    question:
      ask: A weight is 3, its slope is 4, and the rate is 0.25. What is the weight after one step?
      typed: true
      choices:
        - answer: "2"
          right: true
          why: It moves by 0.25 × 4, against the slope.
        - answer: "4"
          why: That is a step uphill. Subtract the rate times the slope.
        - answer: "-1"
          why: That subtracts the whole slope. Multiply it by the rate first.
    hints:
      - Your `gradient` gives the slopes in the shape of `W`, so one subtraction moves every weight.
      - Call `gradient(X, y, W)`, multiply the result by `rate`, and take that away from `W`. Return what is left.
    checks:
      - title: One step is right
        value: step(X, y, W, rate)
        given:
          <<: *data
          rate: rng.choice([0.1, 0.3, 0.5, 1.5, 2.5])
        trials: 6

  - title: Step after step
    text: |
      One step helps a little. **Gradient descent** repeats it, each time from where the last step ended. The
      loss after each step shows whether it is working. For the perceptron, with a rate of 5:

      ```text
      at the start     loss 0.263
      after step 1     loss 0.155
      after step 2     loss 0.122
      ```

      The function `loss` is given. After each step, add the loss of the *new* weights to your list. To return two
      things, put a comma between them.

      The plot then draws your list: the **loss curve**.
    task: >-
      Make `train` call `step` as many times as `steps` says, starting from `W`. Return the last weights, then a list
      of the loss after each step.
    hints:
      - Make an empty list before the loop, and return only when the loop has ended.
      - "`step` returns the new weights. Assign them to `W`, so that the next round starts from them."
      - Loop over `range(steps)`. In the loop, first update `W` with `step`, then `append` its loss to the list.
    plot:
      title: The loss after each step
      x_label: step
      y_label: loss
      x: np.arange(1, 41)
      curves:
        loss: train(X, y, first_weights(), 5.0, 40)[1]
    checks:
      - title: A few steps are right
        value: train(X, y, W, rate, steps)
        examples: [{steps: 3}]
        given:
          <<: *data
          rate: rng.choice([0.3, 0.5, 1.5])
          steps: rng.integers(2, 6)
        trials: 6

  - title: The perceptron learns
    text: |
      After 100 steps at a rate of 5, the outputs end up near the targets, 0, 0, 1 and 1. The check asks for each to be
      within 0.1. If steps 1 to 3 pass, they will be.

      But why 5? No formula gives the best rate. People try several and watch the loss curve, and now it is your turn.
      The plot runs your `train` for 40 steps at the rate that you choose. How low can you get the last loss?

      A small rate is safe but slow. A huge one leaps past the bottom of the valley, and can land where the sigmoid is
      so flat that learning stalls.

      Look at the weights, too. With a good rate, the first grows large and the second ends near 0. Nobody told the
      perceptron that the target is the first input: it found that by following slopes.
    task: >-
      Choose a learning rate with the left and right arrows. Find one that is too slow, one that works well and one
      that is too large. Then answer the question.
    question:
      ask: A loss curve jumps up and down, and never settles. What do you try first?
      choices:
        - answer: A smaller rate
          right: true
          why: Each step overshoots the lowest point. Shorter steps can settle there.
        - answer: A larger rate
          why: The steps already overshoot. Longer ones would overshoot further.
        - answer: More steps
          why: More steps help when the loss is falling slowly. This one would go on jumping.
    plot:
      title: Choose the learning rate
      x_label: step
      y_label: loss
      slider: {name: rate, values: "[0.1, 0.3, 1, 3, 5, 10, 20, 30, 50, 100, 200, 500]"}
      text: |
        last_weights, history = train(X, y, first_weights(), float(rate), 40)
        f"last loss {history[-1]:.4f}, weights " + " ".join(f"{one:.1f}" for one in np.ravel(last_weights))
      x: np.arange(41)
      curves:
        your rate: "[loss(X, y, first_weights()), *train(X, y, first_weights(), float(rate), 40)[1]]"
    checks:
      - title: The outputs reach their targets
        value: predict(X, train(X, y, first_weights(), 5.0, 100)[0])
        condition: |
          worst_error = np.abs(np.ravel(value) - [0, 0, 1, 1]).max()
          worst_error < 0.1
        say: outputs within 0.1 of 0, 0, 1 and 1

mistakes:
  - replace: 2 * (out - y)
    with: 2 * (y - out)
    say: Every slope has the opposite sign. The error is `out - y`, in that order, and the gradient has no minus sign.
  - replace: 2 * (out - y)
    with: (out - y)
    say: Every slope is half of what it should be, as it is without the factor 2 from the square.
  - replace: " / len(X)"
    with: ""
    say: These are the slopes of the summed error. The loss is a mean, so divide by the number of rows.
  - replace: / len(X)
    with: / len(X) ** 2
    say: The slopes are divided by the number of rows twice. Once is enough, and a mean counts as once.
  - replace: / len(X)
    with: / 4
    say: The slopes are divided by 4, however many rows there are. Divide by `len(X)`.
  - replace: / len(X)
    with: / len(W)
    say: The slopes are divided by the number of weights. Divide by the number of rows, `len(X)`.
  - replace: " * out * (1 - out)"
    with: ""
    say: The sigmoid's link, `out * (1 - out)`, is missing from the chain.
  - replace: "* out * (1 - out)"
    with: "* np.exp(-out) / (1 + np.exp(-out)) ** 2"
    say: The sigmoid is applied twice. `out` has been through it already, so its link is just `out * (1 - out)`.
  - replace: X.T @ delta
    with: delta
    say: That is `delta`, with one number for each row. It still has to meet the inputs, to give one for each weight.
  - replace: X.T @ delta
    with: delta.T @ X
    say: The slopes are right, but they form a row. They need to be a column, like `W`.
  - replace: X.T @ delta
    with: np.sum(X * delta, axis=0)
    say: The slopes are right, but the array is flat. They need to be a column, like `W`.
  - replace: W - rate
    with: W + rate
    say: The step goes uphill, with the slope. Subtract, so that the loss falls.
  - replace: rate * gradient
    with: gradient
    say: The whole gradient is subtracted, whatever the rate. Multiply it by `rate` first.
  - replace: W - rate * gradient
    with: rate * gradient
    say: That is the rate times the gradient. Subtract it from `W`, and return the new weights.
  - replace: W - rate * gradient(X, y, W)
    with: rate * (W - gradient(X, y, W))
    say: The rate scales the weights as well. It should scale only the gradient.
  - replace: W = step(X, y, W, rate)
    with: step(X, y, W, rate)
    say: The weights never change. `step` returns the new ones, so assign its result to `W`.
  - replace: "W = step(X, y, W, rate)\n        losses.append(loss(X, y, W))"
    with: "losses.append(loss(X, y, W))\n        W = step(X, y, W, rate)"
    say: The weights are right, but the list holds the loss before each step. Record it after the step.
  - replace: "W = step(X, y, W, rate)\n        losses.append(loss(X, y, W))\n    return W,"
    with: "new = step(X, y, W, rate)\n        losses.append(loss(X, y, new))\n    return new,"
    say: Every step starts from the first weights again. Each should start where the one before it ended.
  - replace: losses = []
    with: losses = [loss(X, y, W)]
    say: The list begins with the loss before any step. Leave that one out, so that there is one for each step.
  - replace: "        losses.append"
    with: "    losses.append"
    say: The list holds only the last loss. Make the list before the loop, and add to it inside the loop.
  - replace: "    return W, losses"
    with: "        return W, losses"
    say: Training ends after one step, as it does when `return` is inside the loop.
  - replace: range(steps)
    with: range(1, steps)
    say: Training stops one step short. `range(steps)` goes round exactly `steps` times.
  - replace: return W, losses
    with: return losses, W
    say: The two results are the wrong way round. Return the weights first, then the losses.

also_right:
  - replace: "delta = 2 * (out - y) * out * (1 - out) / len(X)\n    return X.T @ delta"
    with: |-
      slopes = np.zeros(W.shape)
          for row, target, answer in zip(X, y, out):
              e = np.exp(-(row @ W))
              slopes[:, 0] += 2 * (answer - target) * e / (1 + e) ** 2 * row
          return slopes / X.shape[0]
  - replace: return W - rate * gradient(X, y, W)
    with: |-
      np.random.random()
          W -= gradient(X, y, W) * rate
          return W
    and:
      - replace: return W, losses
        with: return [W, np.array(losses)]
