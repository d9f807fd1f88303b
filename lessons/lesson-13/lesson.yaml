title: Backpropagation

steps:
  - title: Back through a product
    text: |
      So far, each gradient needed a formula worked out by hand. A graph can find its own, by passing slopes from
      its output back to its inputs. That is **backpropagation**.

      Every node in `miniflow.py` now has a `.slope`: how fast the graph's output changes with that node's
      `.value`. Slopes along a chain multiply, so a node's `backward` method takes `self.slope`, multiplies it by
      the slope of one link, and **adds** the result to the inbound node's `.slope`. Read `Add.backward` to see how.

      In a product `a * b`, raising `a` by 1 raises the result by `b`. So the link to each factor has the *other*
      factor's value as its slope. If `a` is 2, `b` is 3 and the `Mul` node's own slope is 10:

      ```text
      values go forward             slopes come back
      a = 2 --+                     a gains 10 * 3 = 30 <--+
              +--> Mul = 6                                 +-- 10
      b = 3 --+                     b gains 10 * 2 = 20 <--+
      ```
    task: >-
      In `miniflow.py`, finish `Mul.backward`: add to each factor's `.slope`. Every value is one number, and there is
      nothing to return.
    hints:
      - It has the same two lines as `Add.backward`. Only the slopes of the links differ.
      - "`a` and `b` are nodes. Their numbers are `a.value` and `b.value`."
      - What `a.slope` gains is `self.slope` times the value of `b`. Then do the same the other way round.
    checks:
      - title: Mul passes its slope back
        setup: |
          A, B = Input(), Input()
          A.value, B.value = a, b
          node = Mul(A, B)
          node.forward()
          node.slope = own_slope
        gradient: |
          node.backward()  # node is Mul(A, B), and they hold a and b
          A.slope, B.slope
        of: own_slope * a * b
        wrt: [a, b]
        examples:
          - {a: 2.0, b: 3.0, own_slope: 10.0}
          - {a: 0.0, b: -1.5, own_slope: -2.0}
        given:
          a: &number round(rng.uniform(0.2, 2) * rng.choice([-1, 1]), 1)
          b: *number
          own_slope: *number
        trials: 6

  - title: Back through the sigmoid
    text: |
      You know the sigmoid's link from lesson 11. Its slope is `out * (1 - out)`, where `out` is what the sigmoid
      gave. The forward pass has left that in `self.value`.

      If the inbound value is 0, then `out` is 0.5. With 10 as the node's own slope:

      ```text
      a.slope gains  10 * 0.5 * (1 - 0.5)  =  2.5
      ```
    task: >-
      Finish `Sigmoid.backward`: add this node's slope, times the slope of the link, to the inbound node's `.slope`.
    hints:
      - The pattern is the same. The inbound node gains this node's slope times the slope of the link.
      - "`a.value` went into the sigmoid and `self.value` came out. The link is made from what came out."
      - Multiply `self.slope`, `self.value` and one minus `self.value`. Add the product to `a.slope`.
    checks:
      - title: Sigmoid passes its slope back
        setup: |
          A = Input()
          A.value = a
          node = Sigmoid(A)
          node.forward()
          node.slope = own_slope
        gradient: |
          node.backward()  # node is Sigmoid(A), and A holds a
          A.slope
        of: own_slope / (1 + np.exp(-a))
        wrt: a
        examples: [{a: 0.0, own_slope: 10.0}]
        given: {a: *number, own_slope: *number}
        trials: 6

  - title: The backward pass
    text: |
      A node can pass its slope on only once it has received it. So the backward pass visits the nodes in the
      **reverse** of the forward order. It starts from the output, whose slope is 1: it moves exactly as fast as
      itself.

      Here is a neuron, `Sigmoid(Add(Mul(w, x), b))`. Values go from left to right, and the slopes, in brackets, from
      right to left:

      ```text
      w = 2 ---+
      [0.75]   +--> Mul = 6 --+
      x = 3 ---+    [0.25]    +--> Add = 0 ---> Sigmoid = 0.5
      [0.5]                   |    [0.25]       [1]
                    b = -6 ---+
                    [0.25]
      ```

      `Sigmoid` passes back 1 × 0.5 × (1 - 0.5) = 0.25, and `Add` hands that to both of its parts. `Mul` gives
      0.25 × 3 to `w`, and 0.25 × 2 to `x`.

      A loop over `reversed(items)` goes through a list from its end. The end of `miniflow.py` runs this example.
    task: >-
      Finish `backward_pass`: set the slope of `output_node` to 1, then call `backward()` on every node, last to
      first.
    hints:
      - It looks much like `forward_pass`, with one line before the loop.
      - Use `reversed`, and not a list's `.reverse()` method, which changes the list and returns None.
      - Assign 1 to `output_node.slope`. Then loop over the reversed nodes, and call each one's `backward` method.
    checks:
      - title: A neuron finds its slopes
        setup: |
          W, X, B = Input(), Input(), Input()
          out = Sigmoid(Add(Mul(W, X), B))
          graph = topological_sort({W: w, X: x, B: b})
          forward_pass(out, graph)
        gradient: |
          backward_pass(out, graph)  # out is Sigmoid(Add(Mul(W, X), B))
          W.slope, X.slope, B.slope
        of: 1 / (1 + np.exp(-(w * x + b)))
        wrt: [w, x, b]
        examples: [{w: 2.0, x: 3.0, b: -6.0}]
        given: {w: *number, x: *number, b: *number}
        trials: 6

  - title: A node that feeds two others
    text: |
      In a network, one value often feeds many nodes. It then moves the output along several paths, and its slope
      is the **sum** of what comes back along each. That is why `backward` adds to a slope, and does not replace it.

      Take `Mul(x, x)` with `x` = 3. Both links lead back to the same node:

      ```text
              +-- first factor,  gains 1 * 3 --+
      x = 3 --+                                +--> Mul = 9
      [6]     +-- second factor, gains 1 * 3 --+    [1]
      ```

      That is the slope of $w^2$ at 3 that you found by a nudge in lesson 11.

      These checks try graphs in which a node is used more than once. If they already pass, your nodes are ready.
    task: >-
      Make sure that every `backward` adds to a slope, so that a node can be used more than once. Then answer the
      question.
    question:
      ask: In `Add(Mul(x, y), x)`, `x` is 2 and `y` is 5. What is `x.slope` after a backward pass?
      typed: true
      choices:
        - answer: "6"
          right: true
          why: 5 comes back through the product, and 1 straight from the sum.
        - answer: "5"
          why: That is the path through the product. `x` also feeds the sum directly.
        - answer: "1"
          why: That is the direct path to the sum. `x` also feeds the product.
        - answer: "12"
          why: That is the output's value. The slope is how fast it changes with `x`.
    hints:
      - When a second node passes a slope back to `a`, what happens to the one that `a` already has?
      - Each `backward` method should change an inbound node's slope with `+=`, one node at a time.
    checks:
      - title: Slopes from several products add up
        setup: |
          A, B = Input(), Input()
          out = Add(Mul(A, B), Mul(Mul(A, A), B))
          graph = topological_sort({A: a, B: b})
          forward_pass(out, graph)
        gradient: |
          backward_pass(out, graph)  # out works out A * B + A * A * B
          A.slope, B.slope
        of: a * b + a * a * b
        wrt: [a, b]
        examples: [{a: 3.0, b: 2.0}]
        given: {a: *number, b: *number}
        trials: 6
      - title: Slopes from two sigmoids add up
        setup: |
          A, B = Input(), Input()
          shared = Add(A, B)
          out = Add(Sigmoid(shared), Sigmoid(shared))
          graph = topological_sort({A: a, B: b})
          forward_pass(out, graph)
        gradient: |
          backward_pass(out, graph)  # two Sigmoids read one Add(A, B)
          A.slope, B.slope
        of: 2 / (1 + np.exp(-(a + b)))
        wrt: [a, b]
        given: {a: *number, b: *number}
        trials: 6

  - title: Run it again
    text: |
      Adding has a catch. Training runs a backward pass at every step, and the slopes from the last pass are
      still in the nodes. For `Mul(x, x)` with `x` = 3, a first pass gives 0 + 3 + 3 = 6, and a second 6 + 3 + 3 = 12,
      which is wrong.

      The check has a graph in which `middle` is `Mul(A, B)` and `out` is `Mul(middle, B)`. It reads the slopes of `A`
      and `B` after two passes from `out`, and after a third with `middle` as `output_node`.

      Then your graph can learn. The plot wires your nodes up as a neuron and its loss on AND, and repeats this, with
      no formula for the gradient:

      ```python
      forward_pass(loss, graph)
      backward_pass(loss, graph)
      for node in w0, w1, b:
          node.value -= rate * node.slope
      ```

      Slopes that find themselves are called **autograd**. A node for each number is slow, so lessons 14 to 16 pass
      slopes back by hand, a layer at a time. In lesson 17, your nodes will hold whole arrays.
    task: >-
      Make `backward_pass` begin by setting the slope of every node to 0. It must also leave the list `sorted_nodes`
      as it was, since the next pass needs it.
    plot:
      title: Your graph learns AND
      x_label: step
      y_label: loss
      setup: |
        def learn_and(steps, rate):
            w0, w1, b = Input(), Input(), Input()
            fed = {w0: 0.5, w1: 0.5, b: 0.0}

            def fixed(number):
                node = Input()
                fed[node] = number
                return node

            outs, total = [], fixed(0.0)
            for first, second in (0, 0), (0, 1), (1, 0), (1, 1):
                outs.append(Sigmoid(Add(Add(Mul(w0, fixed(first)), Mul(w1, fixed(second))), b)))
                error = Add(outs[-1], fixed(-first * second))
                total = Add(total, Mul(error, error))
            loss = Mul(total, fixed(0.25))
            graph = topological_sort(fed)
            losses, outputs = [], []
            for _ in range(steps + 1):
                losses.append(forward_pass(loss, graph))
                outputs.append([out.value for out in outs])
                backward_pass(loss, graph)
                for node in w0, w1, b:
                    node.value -= rate * node.slope
            return losses, outputs

        and_losses, and_outputs = learn_and(100, 5.0)
      slider: {name: steps, values: "range(0, 101, 5)", start: 100}
      text: |
        "outputs " + " ".join(f"{out:.2f}" for out in and_outputs[int(steps)]) + ", targets 0 0 0 1"
      x: np.arange(101)
      curves:
        loss: np.where(x <= steps, and_losses, np.nan)
    hints:
      - The nodes in the middle of the graph hold old slopes too, and not only the inputs.
      - Clear all the slopes in a loop of its own, before any `backward` is called.
      - There are three parts, in this order. Every slope becomes 0, the output's becomes 1, and the backward loop runs.
    checks:
      - title: Later passes are right too
        setup: |
          A, B = Input(), Input()
          middle = Mul(A, B)
          out = Mul(middle, B)
          graph = topological_sort({A: a, B: b})

          def slopes_from(node):
              forward_pass(node, graph)
              backward_pass(node, graph)
              return [A.slope, B.slope]
        value: |
          slopes_from(out), slopes_from(out), slopes_from(middle)
        given:
          a: float(rng.integers(2, 8))
          b: float(rng.integers(2, 6))
        trials: 6

mistakes:
  - replace: a.slope += self.slope * b.value
    with: a.slope += self.slope * a.value
    and:
      - {replace: b.slope += self.slope * a.value, with: b.slope += self.slope * b.value}
    say: Each factor gets the slope that belongs to the other. The link to `a` has the value of `b` as its slope.
  - replace: self.slope * b.value
    with: b.value
    and:
      - {replace: self.slope * a.value, with: a.value}
    say: The links are right, but the node's own slope is left out. Multiply each link by `self.slope`.
  - replace: self.slope * b.value
    with: self.slope
    and:
      - {replace: self.slope * a.value, with: self.slope}
    say: The slope is passed back unchanged, as in a sum. In a product, multiply it by the other factor's value.
  - replace: self.slope * b.value
    with: self.value * b.value
    and:
      - {replace: self.slope * a.value, with: self.value * a.value}
    say: The links are multiplied by the node's value. Multiply them by its slope, `self.slope`.
  - replace: "\n        b.slope += self.slope * a.value"
    with: ""
    say: The first factor gets its slope, but the second gets nothing. Pass a slope back to both.
  - replace: self.slope * self.value * (1 - self.value)
    with: self.value * (1 - self.value)
    say: The sigmoid's link is right, but the node's own slope is left out. Multiply the link by `self.slope`.
  - replace: self.value * (1 - self.value)
    with: a.value * (1 - a.value)
    say: The link is made from what went into the sigmoid. `out * (1 - out)` needs what came out, `self.value`.
  - replace: self.value * (1 - self.value)
    with: np.exp(-self.value) / (1 + np.exp(-self.value)) ** 2
    say: The sigmoid is applied twice. `self.value` has been through it already, so use it as `out`.
  - replace: " * (1 - self.value)"
    with: ""
    say: The link is only `out`. The sigmoid's slope is `out * (1 - out)`.
  - replace: reversed(sorted_nodes)
    with: sorted_nodes
    say: The slope never reaches the inputs. Give the output a slope of 1, then visit every node, from last to first.
  - replace: output_node.slope = 1.0
    with: output_node.slope = output_node.value
    say: Every slope is multiplied by the output's value. The output's own slope should start as 1.
  - replace: a.slope += self.slope * b.value
    with: a.slope = self.slope * b.value
    and:
      - {replace: b.slope += self.slope * a.value, with: b.slope = self.slope * a.value}
    say: A product replaces the slope that its factors already have, so only one path counts. Add to it, with `+=`.
  - replace: a.slope += self.slope * self.value
    with: a.slope = self.slope * self.value
    say: Only one of the two paths counts, as when `Sigmoid.backward` replaces the inbound slope. Add to it, with `+=`.
  - replace: "    for node in sorted_nodes:\n        node.slope = 0.0\n"
    with: ""
    say: The first pass is right, but later ones add to its slopes. Begin each pass by setting every slope to 0.
  - replace: node.slope = 0.0
    with: node.slope = 0.0 if isinstance(node, Input) else node.slope
    say: The inputs are cleared, but the nodes in the middle keep their old slopes. Clear every node.
  - replace: for node in reversed(sorted_nodes)
    with: "sorted_nodes.reverse()\n    for node in sorted_nodes"
    say: The second pass finds the list back to front. `.reverse()` changes a list, and `reversed(...)` leaves it alone.
  - replace: output_node.slope = 1.0
    with: sorted_nodes[-1].slope = 1.0
    say: The pass always starts from the last node. Give the slope of 1 to `output_node`, wherever it is.

also_right:
  - replace: a.slope += self.slope * self.value * (1 - self.value)
    with: |-
      e = np.exp(-a.value)
              a.slope = a.slope + e / (1 + e) ** 2 * self.slope
  - replace: "a.slope += self.slope * b.value\n        b.slope += self.slope * a.value"
    with: |-
      for factor, other in (b, a), (a, b):
                  factor.slope += other.value * self.slope
    and:
      - replace: "node.slope = 0.0\n    output_node.slope = 1.0\n    for node in reversed(sorted_nodes):\n        node.backward()"
        with: |-
          node.slope = int(node is output_node)
              waiting = list(sorted_nodes)
              while waiting:
                  waiting.pop().backward()
