title: The weighted sum

steps:
  - title: Multiply, then add up
    text: |
      Is it a good day for a walk? Sun counts for it, rain counts against, and wind matters little. Give each
      **input** a **weight** that says how much it counts, multiply, and add up. That is a **weighted sum**:

      ```text
                 sun       rain      wind
      inputs      5         1         4
      weights     2        -3        -0.5
      products   10    +   -3    +   -2     =  5
      ```

      In mathematics it is written $\sum_i w_i x_i$, where $\sum$ means "add up", and $w_i$ and $x_i$ are the
      weight and the input at index $i$.
    task: >-
      In `neuron.py`, make `sum_by_loop` return the weighted sum, using a loop. `inputs` and `weights` are arrays of
      the same length, which can be any length.
    hints:
      - Keep a running total that starts at 0, and add one product to it each time round the loop.
      - "`for i in range(len(inputs)):` visits every index. The same index picks an input and its weight."
      - Inside the loop, add `inputs[i] * weights[i]` to the total. Return the total after the loop has ended.
    checks:
      - title: sum_by_loop gives the weighted sum
        value: sum_by_loop(inputs, weights)
        expect: 5
        examples: &pairs
          - {inputs: "np.array([5, 1, 4])", weights: "np.array([2, -3, -0.5])"}
          - {inputs: "np.array([7])", weights: "np.array([3])"}
          - {inputs: "np.array([2, 2, 0, 5])", weights: "np.array([-1.125, 4, 3, -4])"}
        given: &inputs
          n: rng.integers(2, 7)
          inputs: rng.uniform(-9, 9, n).round(1)
          weights: rng.uniform(-3, 3, n).round(1)
        trials: 6
      - title: sum_by_loop has a loop
        rule: Work the sum out with a loop in this step.
        require: [loop]
        inside: sum_by_loop

  - title: Let numpy do the loop
    text: |
      A network takes millions of weighted sums, so numpy has an operator for them, `@`. Its result is called the
      **dot product**:

      ```python
      a = np.array([1, 2, 3])
      b = np.array([10, 0, 2])
      a * b          # [10, 0, 6], the products
      np.sum(a * b)  # 16
      a @ b          # 16, both parts in one go
      np.dot(a, b)   # 16, another way to write it
      ```
    task: >-
      Make `weighted_sum` return the same number as `sum_by_loop`, but with no loop, and without calling
      `sum_by_loop`.
    question:
      ask: What is `np.array([2, 3]) @ np.array([4, -1])`?
      typed: true
      choices:
        - {answer: "5", right: true, why: "The products are 8 and -3, and they add up to 5."}
        - {answer: "11", why: "Mind the sign. The second product is -3."}
        - {answer: "15", why: "Multiply first and add afterwards. Each number meets only the one in its own position."}
    hints:
      - Three lines of the example give a single number. Any of them will do here.
      - "`*` alone leaves the products in an array. `@` also adds them up."
      - Put `@` between the function's two arrays, and return the result.
    checks:
      - title: weighted_sum gives the weighted sum
        value: weighted_sum(inputs, weights)
        expect: 5
        examples: *pairs
        given: *inputs
        trials: 6
      - title: weighted_sum has no loop
        rule: Use no `for` or `while` here, and do not call `sum_by_loop`.
        forbid: [loop]
        inside: weighted_sum

  - title: Add a bias
    text: |
      Some people love a walk in any weather, and some hate it. The **bias** says so: it is one more number, added
      once, whatever the inputs are. We call the result the **score**:

      $$score = \sum_i w_i x_i + b$$

      The weighted sum for the walk was 5. With a bias of -4, the score is 1.

      Once `score` works, the plot shows it for a single input. The weight tilts the line, and the bias lifts it.
      Which weight makes the score ignore the input?
    task: >-
      Make `score` return the weighted sum plus `bias`. Then move the weight in the plot, with the left and right
      arrows.
    plot:
      title: The score as one input changes
      x_label: input
      y_label: score
      slider: {name: weight, values: "np.arange(-4, 5) / 2", start: 1}
      x: np.linspace(-3, 3, 25)
      curves:
        bias 0: "[score(np.array([one]), np.array([weight]), 0) for one in x]"
        bias 3: "[score(np.array([one]), np.array([weight]), 3) for one in x]"
    hints:
      - You have already written a function for the first part, and you can call it.
      - Pass `inputs` and `weights` on to `weighted_sum`. Add `bias` to what comes back, outside the brackets.
    checks:
      - title: score adds the bias
        value: score(inputs, weights, bias)
        expect: 1
        examples:
          - {inputs: "np.array([5, 1, 4])", weights: "np.array([2, -3, -0.5])", bias: -4}
          - {inputs: "np.array([0, 0])", weights: "np.array([1, 2])", bias: 2.125}
          - {n: 1}
        given:
          <<: *inputs
          bias: round(rng.uniform(-5, 5), 1)
        trials: 6

  - title: Yes or no
    text: |
      A score above 0 means yes, and any other score means no. Inputs, weights, a bias and a decision: together
      they make the simplest artificial **neuron**.

      ```text
      score      -2.5    0    0.25    1
      decision     0     0     1      1
      ```

      Call your `score` function to get the score. If you keep the result in a variable, do not name that `score` too.
    task: >-
      Make `decide` return 1 if the score is above 0, and otherwise 0. A score of exactly 0 is a no.
    hints:
      - Get the score from your function of the last step, then compare it with 0.
      - "`>` means above, and `>=` means above or equal. Only one of them fits."
      - Use `if` to test whether `score(inputs, weights, bias)` is above 0. Return 1 if it is, and 0 if it is not.
    checks:
      - title: decide says yes above 0
        value: decide(inputs, weights, bias)
        expect: 1
        examples:
          - {inputs: "np.array([5, 1, 4])", weights: "np.array([2, -3, -0.5])", bias: -4}
          - {inputs: "np.array([5, 1, 4])", weights: "np.array([2, -3, -0.5])", bias: -7.5}
          - {inputs: "np.array([1, 2])", weights: "np.array([3, -1])", bias: -1}
          - {inputs: "np.array([1, 2])", weights: "np.array([1, -1])", bias: 1.0078125}
          - {inputs: "np.array([3])", weights: "np.array([-2])", bias: 5.75}
          - {inputs: "np.array([4, 1])", weights: "np.array([1, 1])", bias: 2}
        given:
          n: rng.integers(2, 6)
          inputs: rng.integers(-4, 6, n)
          weights: rng.integers(-6, 7, n) / 2
          bias: rng.integers(-8, 9) / 2
        trials: 10

  - title: Choose the weights yourself
    text: |
      The same code makes other decisions when it has other weights. With weights `[1, 1]` and bias -0.5, a neuron
      says yes when *either* input is 1. That is called OR:

      ```text
      inputs    score    OR    AND
       0  0     -0.5     0      0
       0  1      0.5     1      0
       1  0      0.5     1      0
       1  1      1.5     1      1
      ```

      A neuron that says yes only when *both* inputs are 1 decides AND. Many numbers will do it. The plot shows where
      yours say yes and where no: the border is always a straight line.

      Later in the course, the computer will find such numbers by itself. That is what **training** means.
    task: >-
      Set `and_weights` to an array of two weights and `and_bias` to a number, so that the neuron says yes only when
      both inputs are 1.
    plot:
      title: Where your neuron says yes
      x_label: first input
      y_label: second input
      dots:
        should be no: np.array([[0, 0], [0, 1], [1, 0]])
        should be yes: np.array([[1, 1]])
      regions: (points @ np.ravel(and_weights) + and_bias > 0).astype(int)
    hints:
      - Start from the numbers for OR. Which two rows have to change, and in which direction?
      - Changing the bias moves all four scores by the same amount.
      - With both weights at 1, the weighted sums are 0, 1, 1 and 2. Find a bias that leaves only the last above 0.
    checks:
      - title: The neuron decides AND
        value: and_weights, and_bias
        judge: judges.py:is_and

mistakes:
  - replace: total += x * w
    with: total = x * w
    say: Only the last product counts. Each product has to be added to the running total, and not replace it.
  - replace: "\n    return total"
    with: "\n        return total"
    say: Only the first product counts. A `return` inside a loop ends it at once, so return after the loop.
  - replace: total += x * w
    with: total += x + w
    say: Each input is added to its weight. They should be multiplied.
  - replace: total += x * w
    with: total += x
    say: The inputs are added up, but the weights are never used. Multiply each input by its weight first.
  - replace: total = 0
    with: total = 1
    say: The result is always 1 too large. A running total has to start at 0.
  - replace: zip(inputs, weights, strict=True)
    with: zip(inputs[1:], weights[1:])
    say: The first input is left out. Indexes start at 0.
  - replace: zip(inputs, weights, strict=True)
    with: zip(inputs[:-1], weights)
    say: The last input is left out. `range(n)` already stops at the last index, n - 1.
  - replace: zip(inputs, weights, strict=True)
    with: "[(x, w) for x in inputs for w in weights]"
    say: Every input is multiplied by every weight. Each input should meet only the weight in its own position.
  - replace: inputs @ weights
    with: inputs * weights
    say: These are the products, but they are never added up. `@` multiplies and adds.
  - replace: inputs @ weights
    with: np.mean(inputs * weights)
    say: The products are averaged. They should be added up, with no division.
  - replace: inputs @ weights
    with: np.sum(inputs) * np.sum(weights)
    say: The two arrays are each added up and then multiplied. Multiply them first, and add up afterwards.
  - replace: weighted_sum(inputs, weights) + bias
    with: weighted_sum(inputs, weights)
    say: The weighted sum is right, but the bias never gets added.
  - replace: weighted_sum(inputs, weights) + bias
    with: np.sum(inputs * weights + bias)
    say: The bias is added once for every input. Add it only once, outside the sum.
  - replace: "+ bias"
    with: "- bias"
    say: The bias is subtracted. Add it, even when it is negative.
  - replace: "> 0 else"
    with: ">= 0 else"
    say: A score of exactly 0 gives 1. Only a score above 0 is a yes.
  - replace: 1 if score(inputs, weights, bias) > 0 else 0
    with: 0 if score(inputs, weights, bias) > 0 else 1
    say: Yes and no have changed places. A score above 0 should give 1.
  - replace: if score(inputs, weights, bias)
    with: if weighted_sum(inputs, weights)
    say: The decision ignores the bias. Compare the whole score with 0, and not only the weighted sum.
  - replace: "> 0 else"
    with: ">= 1 else"
    say: A small positive score gives 0. Any score above 0 is a yes, however small it is.
  - replace: else 0
    with: else -1
    say: A no gives -1. It should give 0.
  - replace: and_bias = -1.5
    with: and_bias = -0.5
    say: These are the numbers for OR, where one input is enough for a yes. Make the neuron harder to convince.
  - replace: and_bias = -1.5
    with: and_bias = -2
    say: With both inputs at 1 the score is exactly 0, which is still a no. Raise the bias a little.

also_right:
  - replace: |-
      for x, w in zip(inputs, weights, strict=True):
              total += x * w
    with: |-
      i = len(inputs)
          while i > 0:
              i -= 1
              total = total + weights[i] * inputs[i]
  - {replace: strict=True, with: strict=False}
  - replace: inputs @ weights
    with: (weights * inputs).sum()
  - replace: 1 if score(inputs, weights, bias) > 0 else 0
    with: int(np.dot(inputs, weights) > -bias)
  - replace: np.array([1, 1])
    with: np.array([3, 0.5])
    and:
      - {replace: "-1.5", with: "-3"}
