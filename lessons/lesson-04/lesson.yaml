title: A graph of nodes

steps:
  - title: Classes in two minutes
    text: |
      We will build networks from small parts that each remember a number. In Python, a **class** describes such a
      part, and calling the class makes an **object**:

      ```python
      class Jar:
          def __init__(self, coins):  # runs when a jar is made
              self.coins = coins      # an attribute: kept in the object

          def add(self, more):        # a method: a function of the object
              self.coins = self.coins + more

      jar = Jar(5)
      jar.add(2)        # inside add, self is jar and more is 2
      print(jar.coins)  # 7
      ```

      Python passes `self` in for you. A plain variable is forgotten when the method ends, but whatever is stored
      in `self` stays in that object.
    task: >-
      Read how a class works, and answer the question. There is no code to write in this step.
    question:
      ask: After `a = Jar(1)`, `b = Jar(10)` and `a.add(3)`, what is `b.coins`?
      typed: true
      choices:
        - {answer: "10", right: true, why: "Each object has its own attributes, and only `a` was added to."}
        - {answer: "13", why: "In `a.add(3)`, `self` is `a`. The other jar is not touched."}
        - {answer: "4", why: "That is `a.coins`. Each jar keeps its own."}

  - title: Nodes
    text: |
      A **graph** splits a calculation into **nodes**. Each node holds a `value`, and has a list of the nodes that it
      reads, its `inbound_nodes`. Later, that lets a network trace a wrong answer back to its weights.

      ```text
      a (4) --+
              +--> total      total reads a and b
      b (5) --+
      ```

      `miniflow.py` has the class `Node`. The line `class Input(Node)` makes a special kind of node, which
      **inherits** all that a `Node` has. `Add` is another:

      ```python
      a, b = Input(), Input()
      total = Add(a, b)             # total.inbound_nodes is [a, b]
      a.value, b.value = 4, 5
      total.inbound_nodes[0]        # the node a, which is not a number
      total.inbound_nodes[0].value  # 4
      ```
    task: >-
      In `miniflow.py`, make `inbound_values` return a list of the values of all the nodes that `node` reads, in
      order. For `total`, that is `[4, 5]`.
    hints:
      - "`node.inbound_nodes` is an ordinary list, so you can loop over it."
      - Each item in that list is a node. Its number is in its `.value`.
      - Start with an empty list. In a loop over `node.inbound_nodes`, append each one's `.value`. Then return the list.
    checks:
      - title: inbound_values lists the values
        setup: &add |
          node = Add(*[Input() for _ in inbound])
          for source, number in zip(node.inbound_nodes, inbound):
              source.value = number
        value: inbound_values(node)
        expect: [4, 5]
        examples: &edge_cases
          - {inbound: [4, 5]}
          - {inbound: [3, 3, -2]}
          - {inbound: [7, 0, 2]}
          - {inbound: [0.125, -1.5, 3, 5]}
        given: &inbound
          n: rng.integers(2, 6)
          inbound: rng.uniform(-5, 9, n).round(1).tolist()
        trials: 6

  - title: A node that adds
    text: |
      A node does its work in its `forward` method. It does not return the result. It stores it in `self.value`,
      where the next node will look for it:

      ```python
      total = Add(a, b)
      a.value, b.value = 4, 5
      total.forward()
      print(total.value)  # 9
      ```

      `Add.__init__` is written for you. There, `*nodes` collects any number of arguments, and
      `super().__init__(nodes)` hands them to the `__init__` of `Node`.

      Your `inbound_values` is a plain function, so pass it the node, `self`. A graph runs many times with new inputs, so
      nothing from an earlier call may be left in the sum.
    task: >-
      Finish `Add.forward`, so that it stores the sum of two or more inbound values in `self.value`. Start afresh on
      each call.
    hints:
      - Inside a method, the node itself is `self`. Your function from the last step can fetch its numbers.
      - "`inbound_values(self)` is a list of numbers, and Python's `sum` adds up a list."
      - Pass that list to `sum`, and assign the result to `self.value`. Do not return it.
    checks:
      - title: Add stores the sum
        setup: *add
        value: &run |
          node.forward()
          node.value
        expect: 9
        examples: *edge_cases
        given: *inbound
        trials: 6
      - title: Add starts afresh each time
        setup: |
          node = Add(Input(), Input(), Input())

          def run(numbers):
              for source, number in zip(node.inbound_nodes, numbers):
                  source.value = number
              node.forward()
              return node.value
        value: |
          run(first), run(second)  # one Add node, with new inbound values
        given: &runs
          first: rng.integers(2, 6, 3).tolist()
          second: rng.integers(6, 10, 3).tolist()
        trials: 6

  - title: A node that multiplies
    text: |
      Every kind of node has a method named `forward`, and each does its own job in it. So the code that runs a
      graph never needs to know which kinds of node are in it.

      `Mul` multiplies. If its inbound values are 2, 3 and 4, its value is 2 × 3 × 4 = 24.
    task: >-
      Finish `Mul.forward`, so that it stores the product of two or more inbound values in `self.value`. It too has to
      start afresh on each call.
    hints:
      - Keep a running product, as you would keep a running total. Or use `np.prod`, which multiplies out a list.
      - A total starts at 0, because adding 0 changes nothing. Which number changes nothing when you multiply by it?
      - Start a variable at 1, multiply it by each of `inbound_values(self)` in a loop, then store it in `self.value`.
    checks:
      - title: Mul stores the product
        setup: |
          node = Mul(*[Input() for _ in inbound])
          for source, number in zip(node.inbound_nodes, inbound):
              source.value = number
        value: *run
        expect: 20
        examples: *edge_cases
        given: *inbound
        trials: 6
      - title: Mul starts afresh each time
        setup: |
          node = Mul(Input(), Input(), Input())

          def run(numbers):
              for source, number in zip(node.inbound_nodes, numbers):
                  source.value = number
              node.forward()
              return node.value
        value: |
          run(first), run(second)  # one Mul node, with new inbound values
        given: *runs
        trials: 6

  - title: Wire up a graph
    text: |
      A node can read any other node, so small parts make large calculations. This graph is `x * y + z`:

      ```text
      x --+
          +--> product --+
      y --+              +--> result
      z -----------------+
      ```

      ```python
      product = Mul(x, y)
      result = Add(product, z)
      nodes = [product, result]  # product has to run first
      ```

      Nodes are joined with `Add` and `Mul`, and not with `+` and `*`. Making them works nothing out yet.
      Later, the inputs get their values, and `forward` is called on each node
      of the list in turn.

      `build` receives three `Input` nodes. The check feeds them and runs your list: 2, 3 and 4 should give 22.
    task: >-
      In `build`, make the nodes for `(x + y) * z + x`, and return them in a list. Each must come after the nodes that
      it reads, and the final result last.
    question:
      ask: In the example, what happens if `result.forward()` is called first?
      choices:
        - answer: It runs `product` by itself
          why: A node only reads values. It never runs another node.
        - answer: It fails, because `product.value` is still None
          right: true
          why: The order matters. In the next lesson, your code will find a good order by itself.
        - answer: It treats `product` as 0
          why: A node's value starts as None, and None cannot be added to a number.
    hints:
      - The formula has three operations, so you need three new nodes. Which operation comes first?
      - Give each node a name, so that the next can read it. `x` is read twice, by two different nodes.
      - An `Add` reads `x` and `y`, a `Mul` reads that and `z`, and a second `Add` reads the `Mul` and `x`. List all three.
    checks:
      - title: The graph works out (x + y) * z + x
        setup: |
          x, y, z = Input(), Input(), Input()

          def run(nodes, numbers):
              x.value, y.value, z.value = numbers
              for node in nodes or []:
                  node.forward()
              return nodes and nodes[-1].value
        value: |
          run(build(x, y, z), numbers)  # the value of your last node
        expect: 22
        examples:
          - {numbers: [2, 3, 4]}
          - {numbers: [1.5, -4, 0.5]}
        given:
          numbers: (rng.permutation(8)[:3] + 2).tolist()
        trials: 6

mistakes:
  - replace: "[source.value for source in node.inbound_nodes]"
    with: node.inbound_nodes
    say: The nodes themselves are used, where their numbers are needed. Take the `.value` of each.
  - replace: in node.inbound_nodes]
    with: in node.inbound_nodes[:2]]
    say: Only the first two values are listed. A node can read any number of nodes, so loop over all of them.
  - replace: in node.inbound_nodes]
    with: in node.inbound_nodes[:1]]
    say: Only the first value is used. A `return` inside a loop ends it at once, so return after the loop.
  - replace: sum(inbound_values(self))
    with: sum(inbound_values(self)[:2])
    say: Only the first two values are added. `Add` can read any number of nodes.
  - replace: sum(inbound_values(self))
    with: inbound_values(self)
    say: "`self.value` holds the list of values. They still have to be added up into one number."
  - replace: sum(inbound_values(self))
    with: inbound_values(self)[-1]
    say: Only the last value counts. Each value has to be added to a running total, and not replace it.
  - replace: sum(inbound_values(self))
    with: (self.value or 0) + sum(inbound_values(self))
    say: The first run is right, but later ones add to the old `self.value`. Start the total afresh on each call.
  - replace: np.prod(inbound_values(self))
    with: 0 * np.prod(inbound_values(self))
    say: The result is always 0, as it is when a running product starts at 0. Start it at 1.
  - replace: np.prod(inbound_values(self))
    with: (self.value or 1) * np.prod(inbound_values(self))
    say: The first run is right, but later ones multiply the old `self.value`. Start the product afresh on each call.
  - replace: np.prod(inbound_values(self))
    with: inbound_values(self)[0] * np.prod(inbound_values(self))
    say: The first value is multiplied in twice. Start the product at 1, so that each value counts once.
  - replace: np.prod(inbound_values(self))
    with: inbound_values(self)[-1]
    say: Only the last value counts. Each value has to multiply the running product, and not replace it.
  - replace: np.prod(inbound_values(self))
    with: np.prod(inbound_values(self)[:2])
    say: Only the first two values are multiplied. `Mul` can read any number of nodes.
  - replace: np.prod(inbound_values(self))
    with: sum(inbound_values(self))
    say: "`Mul` adds its values up. It should multiply them."
  - replace: "[total, scaled, output]"
    with: "[total, scaled]"
    say: The last node in your list gives `(x + y) * z`. One more node has to add `x` to that, and come last.
  - replace: "[total, scaled, output]"
    with: output
    say: "`build` returns a single node. It should return a list of all the new nodes, in running order."
  - replace: "[total, scaled, output]"
    with: "[output]"
    say: A node runs while one that it reads still has no value. List every new node, each after those it reads.
  - replace: total = Add(x, y)
    with: total = x + y
    say: Python's operators do not work on nodes. Join them with `Add` and `Mul`, which make new nodes.
  - replace: Mul(total, z)
    with: Add(total, z)
    say: The graph works out `x + y + z + x`. A `Mul` has to multiply the first sum by `z`.
  - replace: Add(scaled, x)
    with: Add(scaled, y)
    say: The graph adds `y` at the end. It should add `x`.
  - replace: total = Add(x, y)
    with: total = Mul(y, z)
    and:
      - {replace: "Mul(total, z)", with: "Add(x, total)"}
    say: The graph works out `x + y * z + x`, without the brackets. Add `x` and `y` first, then multiply that by `z`.
  - replace: Mul(total, z)
    with: Add(z, x)
    and:
      - {replace: "Add(scaled, x)", with: "Mul(total, scaled)"}
    say: The graph works out `(x + y) * (z + x)`. Multiply by `z` alone, and add `x` afterwards.

also_right:
  - replace: self.value = sum(inbound_values(self))
    with: |-
      self.value = 0
              for node in self.inbound_nodes:
                  self.value += node.value
  - replace: self.value = np.prod(inbound_values(self))
    with: |-
      self.value = 1
              for node in self.inbound_nodes:
                  self.value *= node.value
  - replace: |-
      total = Add(x, y)
          scaled = Mul(total, z)
          output = Add(scaled, x)
          return [total, scaled, output]
    with: |-
      left, right = Mul(x, z), Mul(y, z)
          return [x, y, z, right, left, Add(left, right, x)]
