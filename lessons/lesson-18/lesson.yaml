title: Functions with slopes
uses: [lesson-17/tensor.py]

steps:
  - title: ReLU is a gate
    text: |
      Your `tensor.py` lies beside this lesson's `functions.py`, which imports it. A network needs a few more
      operations, and each follows one pattern. Read `tanh` to see it.

      ReLU, from lesson 8, keeps positive entries and turns the others into 0. On the way back it is a **gate**.
      Where the input was positive, the slope passes unchanged. Elsewhere a nudge has no effect, so nothing passes:

      ```text
      x             2    -1     0     3
      relu(x)       2     0     0     3
      grad         10    20    30   -40
      slopes for x 10     0     0   -40
      ```

      At exactly 0 there is a corner. We say that the gate is shut there.

      The slope of tanh is nearly always below 1, so slopes fade as they go back through many layers. An open gate
      loses nothing. That is one reason why deep networks use ReLU.
    task: In `functions.py`, finish `relu`. It takes a tensor, and returns a new one that knows how to pass slopes back.
    hints:
      - Follow `tanh`. You need the result, a `back` function, and a new `Tensor` whose one input is `x`.
      - "`x.data > 0` is an array of `True` and `False`. In a product, those count as 1 and 0."
      - The result is `np.maximum(x.data, 0)`. `back` returns a list that holds `grad` times `(x.data > 0)`.
    plot:
      title: Slopes that backward finds
      x_label: x
      y_label: slope
      x: np.linspace(-3, 3, 61)
      curves:
        your relu: |
          inputs = Tensor(x)
          relu(inputs).backward()
          inputs.grad
        tanh: |
          inputs = Tensor(x)
          tanh(inputs).backward()
          inputs.grad
    checks:
      - title: relu works in both directions
        setup: X = Tensor(x.copy())
        value: |
          out = relu(X)
          (out * grad).backward()
          {"out": out.data, "X.grad": X.grad, "X afterwards": X.data}
        examples: [{x: "np.array([2.0, -1.0, 0.0, 3.0])", grad: "np.array([10, 20, 30, -40])"}]
        given:
          x: rng.permutation(rng.uniform(0.1, 1.5, 6) * [1, 1, 1, 1, -1, -1]).reshape(2, 3).round(1)
          grad: &grad rng.choice([-3, -2, 2, 3, 4], x.shape)
        trials: 3

  - title: Powers of e, and logs
    text: |
      Softmax needs `exp`, and the loss needs `log`. Both have simple links:

      ```text
      function     link                 at x = 2, with a grad of 10
      exp(x)       the result itself    10 * 7.389  =  73.89
      log(x)       1 / x                10 / 2      =   5
      ```

      The link of `exp` is made from what came **out**. The link of `log` is made from what went **in**.
    task: Finish `exp` and `log`, in the same pattern. Each takes a tensor and returns one.
    question:
      ask: After `log(exp(x)).backward()`, with `x` = 2, what is `x.grad`?
      typed: true
      choices:
        - {answer: "1", right: true, why: "The links are 1 / 7.389 and 7.389. The functions undo each other, and so do their slopes."}
        - {answer: "2", why: That is the result. The slope is how fast the result changes with `x`.}
        - {answer: "0.5", why: "What goes into the log is 7.389, and not 2. The link of `exp` counts too."}
    hints:
      - "`np.exp` and `np.log` give the results. They need the array, `x.data`."
      - In `exp`, keep the result in a variable, as `tanh` does. Then `back` can use it.
      - The slopes are `grad * out` for `exp`, and `grad / x.data` for `log`. Put each in a list.
    checks:
      - title: exp works in both directions
        setup: X = Tensor(x)
        value: |
          out = exp(X)
          (out * grad).backward()
          {"out": out.data, "X.grad": X.grad}
        given: {x: "rng.uniform(-2, 2, 3).round(1)", grad: *grad}
        trials: 4
      - title: log works in both directions
        setup: X = Tensor(x)
        value: |
          out = log(X)
          (out * grad).backward()
          {"out": out.data, "X.grad": X.grad}
        given: {x: "rng.uniform(0.2, 3, 3).round(1)", grad: *grad}
        trials: 3

  - title: Picking entries
    text: |
      The loss picks one probability from each row. Later you will pick patches from images, and rows from a table.
      One operation does it all: `pick(x, index)` gives `x.data[index]`.

      Each slope goes back to the place that its entry came from. An entry that was not picked gets 0. One that was
      picked twice gets **both** slopes:

      ```text
      x = [5, 6, 7]    index = [2, 0, 2]    result = [7, 5, 7]

      grad = [1, 10, 100]       slopes for x = [10, 0, 101]
      ```

      There is a trap. `slope[index] += grad` writes to each place only once, and would give 100. This call adds
      every time, and changes its first array in place:

      ```python
      np.add.at(totals, positions, amounts)
      ```
    task: Finish `pick`. Its `back` starts from zeros in the shape of `x`, and adds each slope where its entry came from.
    hints:
      - Hand `index` to numpy just as it is. You never need to look inside it.
      - "`back` has three lines. Make the zeros, add to them, and return them in a list."
      - Inside `back`, start `slope` as zeros of the shape of `x`. `np.add.at` returns None, so return `[slope]` afterwards.
    checks:
      - title: Slopes go back to the places that were picked
        setup: X = Tensor(x)
        value: |
          out = pick(X, index)
          (out * grad).backward()
          {"out": out.data, "X.grad": X.grad}
        examples:
          - {x: "np.array([5, 6, 7])", index: "np.array([2, 0, 2])", grad: "np.array([1, 10, 100])"}
          - {index: "(np.array([0, 1, 2]), np.array([1, 1, 0]))"}
        given:
          x: rng.integers(1, 10, (3, 2))
          index: rng.integers(0, 3, (2, 2))
          grad: rng.integers(2, 10, x[index].shape)
        trials: 4
      - title: Whole columns can be picked, and backward can run twice
        setup: X = Tensor(x)
        value: |
          out = pick(X, np.s_[:, columns]) * X.sum()
          out.backward()
          out.backward()
          X.grad
        given:
          x: rng.integers(1, 6, (2, 3))
          columns: rng.integers(0, 3, 4)
        trials: 2

  - title: Softmax for free
    text: |
      Here is the reward. Build a function out of tensor operations, and it needs **no** `back`. The graph records
      each part, and `backward` does the rest.

      Softmax is as in lesson 15, with your `exp`, the tensor's `.sum`, and `-` and `/`:

      ```text
      scores            1002    1001    1000
      minus largest        0      -1      -2
      exp                  1   0.368   0.135    total 1.503
      probabilities    0.665   0.245   0.090
      ```

      Subtract each row's **own** largest. A tensor has no `.max`, so take it from `scores.data`, with `keepdims=True`.
      No slope gets back through `.data`. That is fine here, since the shift does not change the result. The powers
      and their totals must stay tensors.

      Later, scores will come in stacks. `axis=-1` means the last axis, however many there are.
    task: Finish `softmax`, along the last axis, with no `back` of its own. It has to work for scores in the thousands.
    hints:
      - There are three parts. Shift the scores, take the powers, and divide by their totals.
      - A tensor has no `.max`. Use `scores.data.max`, with `axis=-1` and `keepdims=True`.
      - Keep `exp(scores - largest)` as `powers`. Divide it by `powers.sum(axis=-1, keepdims=True)`.
    checks:
      - title: The probabilities are right
        value: softmax(Tensor(scores)).data
        expect: [[0.665, 0.245, 0.090]]
        examples:
          - {scores: "np.array([[2.0, 1.0, 0.0]])"}
          - {scores: "np.array([[1.0, 2.0], [0.0, 3.0]])"}
          - {scores: "np.array([[[1002.0, 1001.0, -1000.0], [-1000.0, -1002.0, -1001.0]]])"}
          - {scores: "np.array([0.5, -1.0])"}
        given:
          scores: rng.uniform(-2, 2, (2, 2, 3)).round(1)
        trials: 5
      - title: Slopes get back through softmax
        setup: S = Tensor(scores)
        gradient: |
          (softmax(S) * grad).backward()
          S.grad
        of: np.sum(grad * np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True))
        wrt: scores
        given:
          scores: rng.uniform(-2, 2, (2, 3)).round(1)
          grad: rng.permutation(6).reshape(2, 3)
        trials: 2

  - title: The loss for free
    text: |
      Cross-entropy is minus the log of the right class's probability, averaged over the rows. This time it starts
      from the bare scores, so it applies softmax itself.

      ```text
      scores      softmax                label    picked    -log
      2  1  0     0.665  0.245  0.090      1      0.245     1.408
      ```

      To pick one entry from each row, the index is a pair: `(rows, labels)`, where `rows` is 0, 1, 2 and so on.
      Tensors have `.mean()`, and take a minus sign.

      In lesson 15 you were told that the slopes are *what we said, minus what was right*. Nothing in your library
      knows that. Yet the plot shows that `backward` finds it, through `log`, `pick`, a division, a sum and `exp`.
    task: Finish `cross_entropy`, from your `softmax`, `pick` and `log`. Return a tensor that holds one number.
    hints:
      - Use your own functions all the way. Numpy's would break the graph.
      - "`np.arange(len(labels))` gives the rows. `pick` takes the probabilities and one index, which is a pair."
      - Keep `pick(softmax(scores), (rows, labels))`. Take its `log`, then `.mean()`, and put a minus in front.
    plot:
      title: Scores x, 1 and 0, when the first class is right
      x_label: the first score
      y_label: its slope
      setup: |
        def found_by_backward(first):
            scores = Tensor([[first, 1, 0]])
            cross_entropy(scores, [0]).backward()
            return scores.grad[0, 0]
      x: np.linspace(-4, 6, 41)
      curves:
        your backward: "[found_by_backward(first) for first in x]"
      dots:
        probability minus 1: "[[s, np.exp(s) / (np.exp(s) + np.e + 1) - 1] for s in range(-4, 7)]"
    checks:
      - title: The loss is right
        value: cross_entropy(Tensor(scores), labels).data
        expect: 1.408
        examples: [{scores: "np.array([[2.0, 1.0, 0.0]])", labels: "np.array([1])"}]
        given: &batch
          scores: rng.uniform(-2, 2, (3, 4)).round(1)
          labels: rng.integers(0, 4, 3)
        trials: 3
      - title: Its slopes agree with a nudge
        setup: S = Tensor(scores)
        gradient: |
          cross_entropy(S, labels).backward()
          S.grad
        of: np.mean(np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(3), labels])
        wrt: scores
        given: *batch
        trials: 2

mistakes:
  - replace: np.maximum(x.data, 0)
    with: np.maximum(x, 0)
    say: Numpy's functions do not work on a tensor. Give them its array, `x.data`.
  - replace: grad * (x.data > 0)
    with: 1.0 * (x.data > 0)
    say: The gate is right, but the result's own slopes are left out. Multiply the gate by `grad`.
  - replace: grad * (x.data > 0)
    with: np.maximum(grad, 0)
    say: The gate shuts where the slope is negative. It should look at the input, `x.data`.
  - replace: x.data > 0
    with: x.data >= 0
    say: A slope passes where the input is exactly 0. The gate is open only above 0.
  - replace: "[grad * out]"
    with: "[grad * x.data]"
    say: The link of `exp` is made from what went in. It is the result, which came out.
  - replace: np.add.at(slope, index, grad)
    with: slope[index] += grad
    say: An entry that is picked twice gets only one of its slopes. `np.add.at` adds them all.
  - replace: np.add.at(slope, index, grad)
    with: slope = np.add.at(slope, index, grad)
    say: "`np.add.at` changes `slope` in place, and gives back None. Call it on a line of its own, then return `[slope]`."
  - replace: scores - largest
    with: scores
    say: Large scores overflow. Subtract the largest score of each row before you take the powers.
  - replace: scores.data.max(axis=-1, keepdims=True)
    with: scores.data.max()
    say: Every row is shifted by the largest score of all, so a row far below it becomes 0 / 0. Take each row's own largest, with `axis=-1` and `keepdims=True`.
  - replace: scores.data.max(
    with: scores.max(
    say: A tensor has no `.max`. Take each row's largest from its array, `scores.data`.
  - replace: axis=-1
    with: axis=min(1, scores.data.ndim - 1)
    say: A table of scores works, and a stack of tables does not. Use the last axis, `axis=-1`, in both places.
  - replace: powers / powers.sum(
    with: powers / powers.data.sum(
    say: The probabilities are right, but no slope gets back through the totals. Sum the tensor, and not its `.data`.
  - replace: -log(right).mean()
    with: log(right).mean()
    say: The loss has the wrong sign. The log of a probability is negative, so put a minus in front.
  - replace: -log(right).mean()
    with: Tensor(-np.log(right.data).mean())
    say: The loss is right, but no slope reaches the scores. Going through `.data` or numpy breaks the graph.

also_right:
  - replace: grad * (x.data > 0)
    with: np.where(x.data <= 0, 0, grad)
    and:
      - {replace: "pick(softmax(scores), (rows, labels))", with: "(softmax(scores) * np.eye(scores.shape[1])[labels]).sum(axis=1)"}
  - replace: return powers / powers.sum(axis=-1, keepdims=True)
    with: return exp(scores - largest - log(powers.sum(-1, True)))
