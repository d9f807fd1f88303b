title: The Linear node

steps:
  - title: Weigh the inputs, add the bias
    text: |
      An `Add` node cannot improve: the same inputs always give the same sum. To learn, a node needs numbers of its own
      to adjust. A `Linear` node multiplies each input by a **weight**, adds the products up, and adds one more number,
      the **bias**:

      $$\sum_i w_i x_i + b$$

      A weight sets how much influence its input has: near 0 it is ignored, and below 0 it counts against.
      The inputs come from the data. The weights and the bias are what training changes.

      Read `nn.py` first. It feeds a `Linear` node the inputs `[6, 14, 3]`, the weights `[0.5, 0.25, 1.4]` and the
      bias `2`, and should print:

      ```text
      6 * 0.5  +  14 * 0.25  +  3 * 1.4  +  2
         3     +     3.5     +    4.2    +  2   =  12.7
      ```

      In `miniflow.py`, each node reads the `.value` of its `inbound_nodes`, and its `forward` method stores a result
      in its own `self.value`. The three values are already fetched for you. The inputs and weights are plain lists of
      any length, so `@` will not work on them, but a loop or `np.dot` will.
    task: >-
      Read `nn.py`, then finish `Linear.forward` in `miniflow.py`. Store one number in `self.value`: each input times
      its weight, added up, plus the bias.
    hints:
      - Pair each input with the weight in the same position. What happens to each pair, and then to all the results?
      - "`zip(inputs, weights)` gives the pairs for a loop. Or `np.dot` multiplies and adds in one call."
      - Give `np.dot` the two lists, add the bias once, and assign the result to `self.value`. Do not return it.
    checks:
      - title: nn.py prints 12.7
        output: nn.py
        expect: "12.7"
      - title: Linear works for any inputs
        setup: &graph |
          x, w, b = Input(), Input(), Input()
          linear = Linear(x, w, b)
          graph = topological_sort({x: inputs, w: weights, b: bias})
        value: forward_pass(linear, graph)
        expect: 12.7
        examples:
          - {inputs: [6, 14, 3], weights: [0.5, 0.25, 1.4], bias: 2}
          - {inputs: [7], weights: [3], bias: 0.5}
          - {inputs: [2, 2, 0, 5], weights: [-1.5, 4, 3, 4], bias: 0}
          - {inputs: [0, 0], weights: [1, 2], bias: -3}
          - {n: 40, digits: 9}
        given:
          n: rng.integers(1, 8)
          digits: rng.choice([0, 1, 1, 4])
          inputs: rng.uniform(-9, 9, n).round(digits).tolist()
          weights: rng.uniform(-3, 3, n).round(digits).tolist()
          bias: round(rng.uniform(-5, 5), 1)
        trials: 10

  - title: Run it again
    text: |
      Training runs the same graph thousands of times, with slightly different weights each time. So `forward` has
      to start afresh on every call, and leave the lists that it reads as they were.

      This check runs two forward passes, then feeds the weights in reverse order and runs a third.
      If it already passes, your node is ready.

      Now train it by hand. Say that the example should give 10, and not 12.7. In the plot, the left and right arrows
      move the third weight, the one for the input 3. Find the weight that hits the target.
    task: >-
      Make sure that `Linear.forward` starts afresh on every call, and leaves its lists as they were. Then move the
      weight in the plot, and answer the question.
    question:
      ask: The example gives 12.7. What does it give when the weight of the input 14 rises from 0.25 to 1.25?
      choices:
        - answer: "13.7"
          why: That would be a rise of 1 in the bias. A weight's rise is multiplied by its input.
        - answer: "26.7"
          right: true
          why: The sum gains 1 × 14. The larger an input, the more its weight matters.
        - answer: "63.5"
          why: Only one product becomes five times as large. The others, and the bias, stay as they are.
    plot:
      title: Move the third weight until the output is 10
      x_label: third input
      y_label: output
      setup: |
        def output_for(third_input, third_weight):
            nodes = Input(), Input(), Input()
            neuron = Linear(*nodes)
            fed = [6, 14, third_input], [0.5, 0.25, third_weight], 2
            return float(forward_pass(neuron, topological_sort(dict(zip(nodes, fed)))))
      slider: {name: weight, values: "np.arange(-5, 21) / 10", start: 1.4}
      text: |
        result = output_for(3, weight)
        f"The output is {result:.1f}, " + ("on target" if abs(result - 10) < 0.01 else f"off by {result - 10:.1f}")
      x: np.linspace(0, 6, 25)
      curves:
        your neuron: "[output_for(one, weight) for one in x]"
      dots:
        target: np.array([[3, 10]])
    hints:
      - What does `self.value` hold when `forward` is called for the second time?
      - Work the sum out from the three inbound values on each call, and do not assign to or pop from the lists.
    checks:
      - title: Later passes are right too
        setup: *graph
        value: |
          first = forward_pass(linear, graph)
          second = forward_pass(linear, graph)
          third = forward_pass(linear, topological_sort({x: inputs, w: weights[::-1], b: bias}))
          {"first pass": first, "second": second, "third": third}
        given:
          n: rng.integers(2, 5)
          inputs: rng.integers(2, 10, n).tolist()
          weights: (rng.permutation(8)[:n] - 3.5).tolist()
          bias: rng.integers(1, 6)
        trials: 4

mistakes:
  - replace: " + bias"
    with: ""
    say: The weighted sum is right, but the bias never gets added.
  - replace: "+ bias"
    with: "- bias"
    say: The weighted sum is right, but the bias is subtracted. It should be added.
  - replace: "+ bias"
    with: "* bias"
    say: The weighted sum is multiplied by the bias. The bias should be added to it.
  - replace: "+ bias"
    with: "+ len(inputs) * bias"
    say: The bias is added once for every input. Add it only once, outside the loop or the sum.
  - replace: "+ bias"
    with: "+ 2 * bias"
    say: The bias is added twice. Add it only once.
  - replace: np.dot(inputs, weights) + bias
    with: np.dot(inputs, np.add(weights, bias))
    say: The bias is added to each weight. Add it once, after the weighted sum.
  - replace: np.dot(inputs, weights) + bias
    with: np.dot(np.add(inputs, bias), weights)
    say: The bias is added to each input. Add it once, after the weighted sum.
  - replace: np.dot(inputs, weights)
    with: sum(inputs)
    say: The inputs are added up, but the weights are never used. Multiply each input by its weight first.
  - replace: np.dot(inputs, weights)
    with: sum(weights)
    say: The weights are added up, but the inputs are never used. Multiply each weight by its input first.
  - replace: np.dot(inputs, weights)
    with: sum(inputs) + sum(weights)
    say: Each input is added to its weight. They should be multiplied.
  - replace: np.dot(inputs, weights)
    with: sum(inputs) * sum(weights)
    say: Every input is multiplied by every weight. Each input should meet only the weight in its own position.
  - replace: np.dot(inputs, weights)
    with: inputs[-1] * weights[-1]
    say: Only the last input counts. Each product has to be added to a running total, and not replace it.
  - replace: np.dot(inputs, weights)
    with: inputs[0] * weights[0]
    say: Only the first input counts. The sum has to go on through all of them, with no early `return` or `break`.
  - replace: np.dot(inputs, weights)
    with: np.dot(inputs[1:], weights[1:])
    say: The first input is left out. Positions in a list start at 0.
  - replace: np.dot(inputs, weights)
    with: np.dot(inputs[:-1], weights[:-1])
    say: The last input is left out. `range(n)` already stops at the last position, n - 1.
  - replace: np.dot(inputs, weights)
    with: np.multiply(inputs, weights)
    say: Each input is multiplied by its weight, but the products are never added up into one number.
  - replace: np.dot(inputs, weights)
    with: np.dot(inputs, weights) / len(inputs)
    say: The products are averaged. They should be added up, with no division.
  - replace: np.dot(inputs, weights) + bias
    with: (self.value or 0) + np.dot(inputs, weights) + bias
    say: The first pass is right, but the second adds to the old `self.value`. Start the total afresh on each call.
  - replace: "np.dot(inputs, weights)"
    with: "np.dot(inputs, inputs)"
    say: "Each input is multiplied by itself. It should be multiplied by its weight."
  - replace: "np.dot(inputs, weights)"
    with: "np.dot(weights, weights)"
    say: "Each weight is multiplied by itself. It should be multiplied by its input."
  - replace: "np.dot(inputs, weights)"
    with: "sum(inputs) * weights[0]"
    say: "Every input is multiplied by the first weight. Each needs the weight in its own position."
  - replace: "np.dot(inputs, weights)"
    with: "np.prod(np.multiply(inputs, weights))"
    say: "The products are multiplied together. They should be added up."
  - replace: "np.dot(inputs, weights)"
    with: "0"
    say: "Only the bias is left. The products are not part of what you store."
  - replace: "np.dot(inputs, weights)"
    with: "np.dot(inputs, weights) + 1"
    say: "The result is too large by 1, as it is when a running total starts at 1. It should start at 0."

also_right:
  - replace: self.value = np.dot(inputs, weights) + bias
    with: |-
      self.value = bias
              for x, w in zip(inputs, weights):
                  self.value += x * w
  - replace: np.dot(inputs, weights)
    with: (np.array(inputs) * np.array(weights)).sum()
