title: A gradient, by nudge and by formula

steps:
  - title: Run it and read it
    text: |
      Take $f(w) = w \cdot w$ at $w = 3$. Nudge $w$ by 0.001, and see how far $f$ moves for each unit of nudge. That is its
      **slope**:

      ```text
      f(3) = 9      f(3.001) = 9.006001
      slope = (9.006001 - 9) / 0.001 = 6.001
      ```

      Calculus gives a formula for this slope, $2w$, which is exactly 6. The slope of a *loss* says which way to move a
      weight. The slopes for all the weights and the bias together are the **gradient**.

      `gradient.py` has one sigmoid neuron that should learn AND, and its `loss(w, b)`. Each step adds a line, until the
      script prints:

      ```text
      out: [0.5   0.622 0.622 0.731]
      loss: 0.27431
      loss after the nudge: 0.274357
      slope from the nudge: 0.047
      slope from the formula: 0.047
      bias: slope from the nudge 0.182 from the formula 0.182
      w[0] with a nudge of 0.000001: 0.047
      ```

      The checks run your script again with other numbers in `X`, `y`, `w` and `b`, so work everything out from those four.
    task: >-
      Read `gradient.py`, and press `o` to see what it prints when it runs. Then answer the question. There is no code
      to write in this step.
    question:
      ask: At $w = -3$, what is the slope of $w \cdot w$? Use the formula.
      typed: true
      choices:
        - answer: "-6"
          right: true
          why: A negative slope means that raising $w$ lowers the result.
        - answer: "6"
          why: Mind the sign. A nudge from -3 to -2.999 makes the square smaller.
        - answer: "9"
          why: That is the value of $w \cdot w$. The slope is how fast the value changes, $2w$.
    checks:
      - output: gradient.py
        points: 0
        expect: |
          out: [0.5   0.622 0.622 0.731]
          loss: 0.27431
        rerun_with: &other_data
          X: rng.uniform(-3, 3, (4, 2)).round(1)
          y: rng.permutation([0, 1, rng.integers(2), rng.integers(2)])
          w: rng.uniform(-1, 1, 2).round(2)
          b: round(rng.uniform(-1, 1), 2)
        trials: 10

  - title: Nudge the first weight
    text: |
      Raise `w[0]` by 0.001, keep everything else as it is, and work out the loss again.

      Later steps need the original `w`, so make a new array and leave `w` alone. Adding does that:

      ```python
      np.array([1, 2]) + np.array([10, 0])  # a new array, [11, 2]
      ```

      Use `round` to show six decimals, as the script does for `before`, the loss before the nudge:

      ```text
      loss after the nudge: 0.274357
      ```
    task: >-
      In `gradient.py`, set `after` to the loss with `w[0]` raised by 0.001, and leave `w` alone. Print it to six
      decimals: `loss after the nudge: 0.274357`
    hints:
      - "`loss` takes the weights as an argument, so you can give it nudged ones."
      - The nudged weights are `w + np.array([0.001, 0])`.
      - Pass those and `b` to `loss`. Print the label, then `round(after, 6)`, as step 1 does.
    checks:
      - output: gradient.py
        expect: "loss after the nudge: 0.274357"
        rerun_with: *other_data
        trials: 10
      - title: w is left alone
        setup: "still_nudged = lambda w: abs(np.ravel(w)[0] - 0.501) < 0.00001"
        value: still_nudged(w)
        points: 0

  - title: The slope from the nudge
    text: |
      The loss rose a little. The slope is that rise for each unit of nudge: how far the loss moved from `before` to
      `after`, divided by how far the weight moved.

      Use the losses themselves and not their rounded versions: their difference is tiny.

      ```text
      slope from the nudge: 0.047
      ```

      It is positive, so *lowering* `w[0]` would lower the loss. In the plot, a straight line with your slope
      should just touch the curve: it is the **tangent**.
    task: >-
      Set `slope` to the change in the loss divided by the nudge. Print it to three decimals: `slope from the nudge:
      0.047`
    hints:
      - It is the calculation from step 1, with `before` in place of f(3) and `after` in place of f(3.001).
      - Subtract inside brackets first, then divide by the size of the nudge.
    plot:
      title: The loss as w[0] changes
      x_label: "w[0]"
      y_label: loss
      x: np.linspace(-2, 3, 51)
      curves:
        loss: "[loss(np.array([first, w[1]]), b) for first in x]"
        your tangent: loss(w, b) + slope * (x - w[0])
    checks:
      - output: gradient.py
        expect: "slope from the nudge: 0.047"
        rerun_with: *other_data
        trials: 10

  - title: The slope from the formula
    text: |
      A nudge costs a run of the network for every weight, and real networks have millions. To find a formula, follow
      one nudge through the last row, where both inputs and the target are 1:

      ```text
                     before     after      moved by   slope of the link
      w[0]           0.5        0.501       0.001
      weighted sum   1          1.001       0.001      1
      out            0.731059   0.731255    0.000197   0.197
      (out - y)**2   0.072329   0.072224   -0.000106  -0.538
      ```

      Each link scales the move that it receives, like a gear. So the slopes multiply: 1 × 0.197 × -0.538 = -0.106.
      That is the **chain rule**. Each link has a formula:

      - **To the sum:** `X[:, 0]`, the first column of `X`. `w[0]` is multiplied by that input, and so is its nudge.
      - **To the output:** `out * (1 - out)`, here 0.731 × 0.269. The sigmoid is steepest in the middle, and flat where
        `out` nears 0 or 1. The plot tests this formula against a nudge, all along the curve.
      - **To the squared error:** `2 * (out - y)`, here 2 × -0.269. This is the $2w$ of step 1: the slope of a square
        is twice the number that is squared.
    task: >-
      Multiply the three links for every row, and take the mean, since the loss is a mean. Print it to three decimals:
      `slope from the formula: 0.047`
    question:
      ask: A first link has slope 3, and a second has slope -2. You nudge the start by 0.001. How far does the end move?
      typed: true
      choices:
        - {answer: "-0.006", right: true, why: "The first link makes it 0.003, and the second multiplies that by -2."}
        - {answer: "0.001", why: "That adds the slopes. Each link scales the move that it receives, so they multiply."}
        - {answer: "-6", why: "That is the slope of the whole chain. Multiply it by the nudge."}
        - {answer: "0.006", why: "Mind the sign. The second link turns a rise into a fall."}
    plot:
      title: The sigmoid's slope, by nudge and by formula
      x_label: weighted sum
      y_label: out, and its slope
      setup: |
        def squeeze(total):
            return 1 / (1 + np.exp(-total))
      slider: {name: total, values: "np.arange(-8, 9) / 2", start: 1}
      text: |
        height = squeeze(total)
        f"nudge: {(squeeze(total + 0.001) - height) / 0.001:.3f}   formula: {height:.3f} * {1 - height:.3f} = {height * (1 - height):.3f}"
      x: np.linspace(-5, 5, 51)
      curves:
        out: squeeze(x)
        out * (1 - out): squeeze(x) * (1 - squeeze(x))
      dots:
        here: np.array([[total, squeeze(total)]])
    hints:
      - "`out`, `y` and `X[:, 0]` each hold four numbers, so `*` handles all the rows at once."
      - Multiply by the first column alone, `X[:, 0]`, and not by the whole of `X`.
      - Keep the product of the last two links in a variable. Multiply it by the column, and take `np.mean`.
    checks:
      - output: gradient.py
        expect: "slope from the formula: 0.047"
        rerun_with: *other_data
        trials: 10

  - title: Both slopes for the bias
    text: |
      The bias has a slope too. For the nudge, raise `b` by 0.001 and leave `w` as it is.

      In the formula only the first link changes. The bias is added straight to the weighted sum, so it moves
      the sum with a slope of 1 in every row.

      The two ways should agree:

      ```text
      bias: slope from the nudge 0.182 from the formula 0.182
      ```
    task: >-
      Find the slope for the bias both ways. Print them on one line, to three decimals: `bias: slope from the nudge
      0.182 from the formula 0.182`
    hints:
      - Repeat steps 2 and 3 with `loss(w, b + 0.001)`.
      - The formula is the one from step 4 without the column of `X`.
    checks:
      - output: gradient.py
        expect: "bias: slope from the nudge 0.182 from the formula 0.182"
        rerun_with: *other_data
        trials: 10

  - title: A much smaller nudge
    text: |
      In step 1 the nudge gave 6.001 where the formula gave 6. The smaller the nudge, the closer the two become.
      That makes a nudge the standard way to test a gradient formula.

      Try a nudge a thousand times smaller. To three decimals, the slope stays the same:

      ```text
      w[0] with a nudge of 0.000001: 0.047
      ```
    task: >-
      Find the slope for `w[0]` again, with a nudge of 0.000001. Print it to three decimals: `w[0] with a nudge of
      0.000001: 0.047`
    hints:
      - The size of the nudge appears twice in the calculation.
      - Add 0.000001 to the first weight, and divide the change in the loss by 0.000001 too.
    checks:
      - output: gradient.py
        expect: "w[0] with a nudge of 0.000001: 0.047"
        rerun_with: *other_data
        trials: 10

mistakes:
  - replace: w + np.array([0.001, 0])
    with: w + 0.001
    say: Both weights are nudged. Only `w[0]` should move.
  - replace: w + np.array([0.001, 0])
    with: w + np.array([0, 0.001])
    say: The nudge goes to `w[1]`. It should go to the first weight, `w[0]`.
  - replace: w + np.array([0.001, 0])
    with: w - np.array([0.001, 0])
    say: The nudge lowers `w[0]`. It should raise it by 0.001.
  - replace: w + np.array([0.001, 0])
    with: w
    say: That is the loss before the nudge. Work the loss out again, with the nudged weights.
  - replace: "[0.001, 0]"
    with: "[0.01, 0]"
    say: The nudge is 0.01, ten times too large. It should be 0.001.
  - replace: w + np.array([0.001, 0])
    with: np.array([0.501, 0.5])
    say: The nudged weights are typed in as numbers, so they are wrong for any other `w`. Build them from `w`.
  - replace: (after - before) / 0.001
    with: (before - after) / 0.001
    say: The slope has the opposite sign. Subtract the loss before the nudge from the loss after it.
  - replace: (after - before) / 0.001
    with: after - before
    say: This slope is next to zero, as the bare change in the loss is. Divide that change by the nudge, 0.001.
  - replace: (after - before) / 0.001
    with: after - before / 0.001
    say: Only the old loss is divided by the nudge. Put the subtraction in brackets.
  - replace: X[:, 0]
    with: X[:, 1]
    say: That is the slope for `w[1]`, from the second column of `X`. `w[0]` goes with the first column.
  - replace: per_row * X[:, 0]
    with: per_row * X.T
    say: The formula uses the whole of `X`. Multiply by its first column alone.
  - replace: per_row * X[:, 0]
    with: per_row
    say: The input is missing from the formula. Multiply each row by the first column of `X`.
  - replace: per_row * X[:, 0]
    with: per_row * X[:, :1]
    say: >-
      Every row meets the input of every other row. That happens when the column is averaged by itself, or has
      shape (4, 1). Multiply by the flat `X[:, 0]`, and take one mean at the end.
  - replace: np.mean(per_row * X[:, 0])
    with: np.sum(per_row * X[:, 0])
    say: The slope is four times too large, as the sum over the four rows is. Take their mean.
  - replace: 2 * (out - y)
    with: (out - y)
    say: The slope is half of what it should be. The factor 2 from the square is missing.
  - replace: 2 * (out - y)
    with: 2 * (y - out)
    say: The slope has the opposite sign. The error is `out - y`, in that order.
  - replace: " * out * (1 - out)"
    with: ""
    say: The sigmoid's link, `out * (1 - out)`, is missing from the chain.
  - replace: by_formula = np.mean(per_row)
    with: by_formula = np.mean(per_row * X[:, 0])
    say: The formula still multiplies by a column of `X`. The bias has no input, so leave it out.
  - replace: loss(w, b + 0.001)
    with: loss(w + np.array([0.001, 0]), b + 0.001)
    say: "`w[0]` is still nudged while you nudge the bias. Go back to the original weights first."
  - replace: b + 0.001) - before
    with: b + 0.001) - after
    say: The bias nudge is measured from the loss after step 2's nudge. Measure it from the original loss.
  - replace: by_formula = np.mean(per_row)
    with: by_formula = np.mean(per_row * b)
    say: The formula is multiplied by `b`. The bias moves the sum with a slope of 1, whatever its own value.
  - replace: np.mean(per_row * X[:, 0])
    with: np.mean(2 * (out - y)) * np.mean(out * (1 - out)) * np.mean(X[:, 0])
    say: Each link is averaged by itself. Multiply the links row by row first, and take one mean at the end.
  - replace: before) / 0.000001
    with: before) / 0.001
    say: This slope is next to zero, as it is when a nudge of 0.000001 is divided by more. Use 0.000001 in both places.
  - replace: "[0.000001, 0]"
    with: "[0.001, 0]"
    say: The slope is a thousand times too large. The nudge is still 0.001, but you divide by 0.000001.
  - replace: "per_row * X[:, 0]"
    with: "per_row * w[0]"
    say: "The formula multiplies by the weight. The first link is the input that this weight multiplies, a column of `X`."
  - replace: "out * (1 - out)\n"
    with: "before * (1 - before)\n"
    say: "The sigmoid's link uses the loss. It should use the outputs, `out`."
  - replace: "out * (1 - out)\n"
    with: "out\n"
    say: "The sigmoid's link lacks its second factor, `(1 - out)`."
  - replace: "out * (1 - out)\n"
    with: "(1 - out)\n"
    say: "The sigmoid's link lacks its first factor, `out`."
  - replace: "2 * (out - y)"
    with: "(out - y) ** 2"
    say: "The formula uses the squared error itself. It needs the slope of that square."
  - replace: "2 * (out - y)"
    with: "2 * out - y"
    say: "The 2 multiplies only `out`. The error, `out - y`, needs brackets."
  - replace: "(after - before) / 0.001"
    with: "(after - before) / (w[0] + 0.001)"
    say: "The change is divided by the nudged weight. Divide it by the size of the nudge alone."
  - replace: "(after - before) / 0.001"
    with: "after / 0.001"
    say: "The new loss itself is divided by the nudge. Subtract the old loss from it first."
  - replace: "w + np.array([0.001, 0]), b)\nprint"
    with: "w, b + 0.001)\nprint"
    say: "The nudge goes to the bias. It should go to `w[0]`."
  - replace: "w + np.array([0.001, 0]), b)\nprint"
    with: "w, b) + 0.001\nprint"
    say: "The nudge is added to the loss. Add it to `w[0]`, and then work out the loss."
  - replace: "w + np.array([0.001, 0]), b)\nprint"
    with: "np.array([0.001, w[1]]), b)\nprint"
    say: "`w[0]` is set to 0.001. It should be raised by 0.001."
  - replace: "w + np.array([0.001, 0]), b)\nprint"
    with: "np.array([0.001, 0]), b)\nprint"
    say: "The nudge itself is used as the weights. Add it to `w`."
  - replace: "2 * (out - y)"
    with: "2 * (out - y) ** 2"
    say: "The error is still squared. The slope of a square is 2 times the error itself."
  - replace: "2 * (out - y)"
    with: "2 * (before - y)"
    say: "The error uses the loss. It is each output minus its target."

also_right:
  - replace: after = loss(w + np.array([0.001, 0]), b)
    with: |-
      w[0] += 0.001
      after = loss(w, b)
      w[0] -= 0.001
  - replace: round(np.mean(per_row * X[:, 0]), 3)
    with: (X.T @ per_row)[0] / len(X)
  - replace: "w = np.array([0.5, 0.5])\nb = 0.0"
    with: "w, b = np.ones(2), 0\nw /= 2"
