title: Softmax and cross-entropy

steps:
  - title: From scores to probabilities
    text: |
      One sigmoid answers yes or no. To choose among several **classes**, such as the ten digits, a network gives
      one **score** for each. **Softmax** turns the scores into probabilities: it raises $e$ to each score, which
      makes them all positive, and divides by the total.

      ```text
      scores          2       1       0
      np.exp          7.389   2.718   1        total 11.107
      probabilities   0.665   0.245   0.090    total 1
      ```

      In a batch, each row is one example and has its own total. `A.sum(axis=1)` gives the totals as a flat array.
      `A.sum(axis=1, keepdims=True)` keeps them as a column, which broadcasts along the rows.
    task: >-
      In `classify.py`, finish `softmax`. `scores` has a row for each example and a column for each class. Return the
      probabilities, in the same shape.
    hints:
      - There are two parts. First the powers of $e$, then the division.
      - Keep `np.exp(scores)` in a variable. The totals are the totals of those powers, and not of the scores.
      - Sum the powers with `axis=1` and `keepdims=True`, and divide the powers by that column.
    plot:
      title: Scores x, 1 and 0, as x changes
      x_label: first score
      y_label: probability
      x: np.linspace(-4, 6, 41)
      curves:
        first class: softmax(np.array([[first, 1, 0] for first in x]))[:, 0]
        second: softmax(np.array([[first, 1, 0] for first in x]))[:, 1]
        third: softmax(np.array([[first, 1, 0] for first in x]))[:, 2]
    checks:
      - title: Each row becomes probabilities
        value: softmax(scores)
        expect: [[0.665, 0.245, 0.090]]
        examples: [{scores: "np.array([[2.0, 1.0, 0.0]])"}]
        given:
          shape: &shape rng.permutation([2, 3, 4])[:2].tolist()
          scores: &scores rng.uniform(-3, 3, shape).round(1)
        trials: 6

  - title: Scores that overflow
    text: |
      `np.exp(1000)` is too large for a float. It **overflows** to `inf`, and `inf / inf` is `nan`, "not a
      number". At the other end, `np.exp(-1000)` becomes 0, and `0 / 0` is `nan` too.

      Luckily, only the gaps between scores matter. Subtracting one number from a whole row scales its powers and
      their total alike, so the probabilities stay the same. Subtract the row's largest score, and its largest
      power is exactly 1:

      ```text
      scores          1002    1001    1000
      minus 1002         0      -1      -2
      np.exp             1   0.368   0.135    total 1.503
      probabilities  0.665   0.245   0.090
      ```
    task: >-
      Make `softmax` work for scores in the thousands. One row may be far above another, and the scores within a row
      may be far apart.
    question:
      ask: What probability does the first of the two scores 5000 and 5000 get?
      typed: true
      choices:
        - answer: "0.5"
          right: true
          why: They shift to 0 and 0, so both powers are 1, and their total is 2.
        - answer: "1"
          why: Its power is 1 after the shift, but so is the other's. Divide by the total.
        - answer: "0"
          why: The shifted score is 0. Its power is 1, and that is divided by the total.
    hints:
      - Shift the scores before `np.exp` sees them. The rest stays as it is.
      - Each row needs its own largest score. `.max` takes `axis` and `keepdims`, just as `.sum` does.
      - Take the maximum with `axis=1` and `keepdims=True`, subtract that column from `scores`, and use the result.
    checks:
      - title: Large scores are safe
        value: softmax(scores)
        examples:
          - {scores: "np.array([[1002.0, 1001.0, 1000.0]])"}
          - {scores: "np.array([[1002.0, 1001.0, 1000.0], [-1000.0, -1002.0, -1001.0]])"}
          - {scores: "np.array([[3000.0, -3000.0, 2999.0], [-3000.0, 1.0, 2.0]])"}
        given:
          scores: rng.uniform(-2, 2, (2, 3)).round(1) + 1000 * rng.permutation([-2, 0, 1, 3])[:2, None]
        trials: 6

  - title: The cross-entropy loss
    text: |
      Each example has a **label**: the number of its right class, counted from 0. **Cross-entropy** takes the
      probability $p$ given to that class, and charges $-\log(p)$. The **log** undoes `np.exp`: it is 0 at 1, and
      falls without limit towards $p = 0$. So being sure and right costs nearly nothing, and being sure and wrong
      costs a lot. The loss is the mean over the rows:

      ```text
      probs            label     p     -np.log(p)
      0.7  0.2  0.1      0      0.7      0.357
      0.5  0.4  0.1      2      0.1      2.303      mean 1.330
      ```

      A list of rows and a list of columns are paired up, to pick one entry from each row:

      ```python
      probs[[0, 1], [0, 2]]  # [0.7, 0.1]: probs[0, 0] and probs[1, 2]
      np.arange(4)           # [0, 1, 2, 3]: the row numbers, for 4 rows
      ```

      A wrong class may have a probability of exactly 0, which has no log. So pick first, and take logs afterwards.
    task: >-
      Make `cross_entropy` return the loss as one number. `probs` has already been through softmax, and `labels` is a
      flat array of integers.
    hints:
      - Pick each row's probability, take the logs, average them, and change the sign. A loop is fine too.
      - The row positions are `np.arange(len(labels))`, and the column positions are the labels themselves.
      - Index `probs` with those two. Pass the result through `np.log` and `np.mean`, and put a minus in front.
    plot:
      title: The loss for one example, as p changes
      x_label: p
      y_label: loss
      x: np.linspace(0.02, 1, 50)
      curves:
        loss: "[cross_entropy(np.array([[p, 1 - p]]), np.array([0])) for p in x]"
    checks:
      - title: The loss is right
        value: cross_entropy(probs, labels)
        expect: 1.330
        tolerance: 0.0001  # Room for a tiny number added to keep the log safe.
        examples:
          - {probs: "np.array([[0.7, 0.2, 0.1], [0.5, 0.4, 0.1]])", labels: "np.array([0, 2])"}
          - {probs: "np.array([[0.0, 0.8, 0.2], [0.6, 0.0, 0.4]])", labels: "np.array([1, 0])"}
        given:
          shape: *shape
          probs: (1 + rng.multinomial(20 - shape[1], np.ones(shape[1]) / shape[1], shape[0])) / 20
          labels: &labels rng.integers(0, shape[1], shape[0])
        trials: 6

  - title: The slopes of the scores
    text: |
      To train, we need the slope of the loss for each score: the output layer's delta. The links of softmax and of
      the log mostly cancel, and what is left is simply *what we said, minus what was right*.

      "What was right" is a **one-hot** row, with 1 for the right class and 0 for the others. For the scores
      2, 1, 0 and the label 1:

      ```text
      softmax      0.665    0.245   0.090
      one-hot      0        1       0
      difference   0.665   -0.755   0.090
      ```

      A step against these slopes raises the right class's score, and lowers the others. The loss is a mean, so in a
      batch the difference is divided by `n`, the number of rows.
    task: >-
      Make `score_slopes` return the slopes, in the shape of `scores`. `one_hot(labels, classes)` is given, and makes
      the one-hot rows.
    hints:
      - The function receives scores, so it has to turn them into probabilities first.
      - "`softmax(scores)` and `one_hot(labels, classes)` have the same shape."
      - Subtract the one-hot rows from the probabilities, inside brackets. Divide that by `n`.
    checks:
      - title: The slopes agree with a nudge
        gradient: score_slopes(scores, labels)
        of: cross_entropy(softmax(scores), labels)
        wrt: scores
        examples: [{shape: [2, 4], labels: "np.array([1, 0])"}]
        given: {shape: *shape, scores: *scores, labels: *labels}
        trials: 6

mistakes:
  - replace: powers.sum(axis=1, keepdims=True)
    with: powers.sum()
    and: [&unshifted {replace: " - scores.max(axis=1, keepdims=True)", with: ""}]
    say: The whole batch adds up to 1. Each row should, so give each its own total, with `axis=1`.
  - replace: powers.sum(axis=1
    with: powers.sum(axis=0
    and: [*unshifted]
    say: Each column adds up to 1. An example is a row, so take the totals with `axis=1`.
  - replace: np.exp(shifted)
    with: scores
    say: The scores themselves are divided by their total. Raise e to each one first, with `np.exp`.
  - replace: powers.sum(axis=1, keepdims=True)
    with: scores.sum(axis=1, keepdims=True)
    and: [*unshifted]
    say: The powers are divided by the total of the scores. Divide them by the total of the powers.
  - replace: powers / powers.sum(axis=1, keepdims=True)
    with: np.exp(scores)
    say: These are the powers of e. Each row still has to be divided by its total.
  - <<: *unshifted
    say: Very large and very small scores give `nan`. Subtract each row's largest score before `np.exp`.
  - replace: scores.max(axis=1, keepdims=True)
    with: scores.max()
    say: A row far below the others gives `nan`. Shift each row by its own largest score, and not by the batch's.
  - replace: scores.max(
    with: scores.mean(
    say: A row whose scores are far apart still overflows. Shift it by its largest score, so that none is above 0.
  - replace: -np.mean(np.log(right))
    with: np.mean(np.log(right))
    say: The loss has the opposite sign. The log of a probability is negative, so put a minus in front.
  - replace: np.mean(np.log(right))
    with: np.sum(np.log(right))
    say: The rows' losses are added up. Take their mean.
  - replace: np.mean(np.log(right))
    with: np.log(right)
    say: That is a loss for each row. Return one number, their mean.
  - replace: np.mean(np.log(right))
    with: np.log(np.mean(right))
    say: The probabilities are averaged before the log. Take the log of each, then the mean.
  - replace: np.log(right)
    with: np.log10(right)
    say: That is the log to base 10. Cross-entropy uses the natural log, `np.log`.
  - replace: np.arange(len(labels)), labels
    with: ":, labels"
    say: Every row is charged for every row's label, as with `probs[:, labels]`. Pair each row with its own label.
  - replace: right = probs[
    with: right = softmax(probs)[
    say: Softmax is applied a second time. `probs` already holds probabilities.
  - replace: -np.mean(np.log(right))
    with: -np.sum(one_hot(labels, probs.shape[1]) * np.log(probs)) / len(probs)
    say: A wrong class with probability 0 makes the loss `nan`. Pick the right classes first, and take only their logs.
  - replace: one_hot(labels, classes)) / n
    with: one_hot(labels, classes))
    say: These are the slopes of the summed loss. It is a mean, so divide by the number of rows.
  - replace: one_hot(labels, classes)) / n
    with: one_hot(labels, classes) / n)
    say: Only the one-hot rows are divided by `n`. Put the subtraction in brackets.
  - replace: softmax(scores) - one_hot(labels, classes)
    with: one_hot(labels, classes) - softmax(scores)
    say: Every slope has the opposite sign. Subtract the one-hot rows from the probabilities.
  - replace: softmax(scores) - one_hot
    with: scores - one_hot
    say: The one-hot rows are subtracted from the bare scores. Put the scores through `softmax` first.

also_right:
  - replace: "powers = np.exp(shifted)\n    return powers / powers.sum(axis=1, keepdims=True)"
    with: return np.array([np.exp(row - np.logaddexp.reduce(row)) for row in scores])
    and:
      - replace: -np.mean(np.log(right))
        with: -np.sum(one_hot(labels, probs.shape[1]) * np.log(probs + 1e-8)) / len(probs)
  - replace: shifted = scores - scores.max(axis=1, keepdims=True)
    with: |-
      scores -= np.max(scores, axis=-1)[:, None]
          shifted = scores
    and:
      - replace: return (softmax(scores) - one_hot(labels, classes)) / n
        with: |-
          slopes = softmax(scores)
              for row, label in enumerate(labels):
                  slopes[row, label] -= 1
              return slopes / len(labels)
