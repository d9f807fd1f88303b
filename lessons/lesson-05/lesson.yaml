title: Topological order and the forward pass

steps:
  - title: The forward pass
    text: |
      Running a whole graph, from its inputs to its output, is a **forward pass**. Each node runs once, after the
      nodes that it reads. A list of nodes in such an order is in **topological order**.

      ```python
      x, y = Input(), Input()
      a = Add(x, y)
      b = Mul(a, y)
      x.value, y.value = 2, 3
      forward_pass(b, [x, y, a, b])  # a becomes 5, then b becomes 15
      ```

      Run every node, even one that has a value from an earlier pass. `output_node` need not be the last in the list.
    task: >-
      Finish `forward_pass` in `miniflow.py`. Call `forward` on every node of `sorted_nodes` in turn, then return the
      value of `output_node`.
    question:
      ask: Which of these is also a topological order of the example?
      choices:
        - {answer: "x, a, y, b", why: "`a` reads `y`, so it cannot come before it."}
        - {answer: "y, x, a, b", right: true, why: "Neither input reads the other. A graph can have many right orders."}
        - {answer: "x, y, b, a", why: "`b` reads `a`, so it has to wait for it."}
    hints:
      - The list is already in a good order, so one loop over it is enough.
      - A method runs only when it is called with brackets. `forward` returns nothing, and stores its result in the node.
      - Inside the loop, call each node's `forward` method. After the loop has ended, return the `.value` of `output_node`.
    checks:
      - title: forward_pass returns the output's value
        setup: |
          x, y = Input(), Input()
          a = Add(x, y)
          b = Mul(a, y)
          x.value, y.value = numbers
          b.value = 0
        value: |
          forward_pass(b, [x, y, a, b])  # as in the text; b starts as 0
        expect: 15
        examples: [{numbers: [2, 3]}, {numbers: [0.5, -1.25]}]
        given:
          numbers: rng.integers(2, 10, 2).tolist()
        trials: 6
      - title: Any node can be the output, again and again
        setup: |
          x, y = Input(), Input()
          a = Add(x, y)
          b = Mul(a, y)
          x.value, y.value = first
          forward_pass(b, [x, y, a, b])
        value: |
          x.value, y.value = second  # after a pass with `first`
          forward_pass(a, [y, x, a, b]), b.value
        given:
          first: rng.integers(1, 5, 2).tolist()
          second: rng.integers(5, 10, 2).tolist()
        trials: 6

  - title: Feed the inputs
    text: |
      Setting each input by hand gets tedious. A **feed dictionary** holds them all: its keys are `Input` nodes, and
      its values are their numbers, as in `{x: 2, y: 3}`.

      A dictionary's `.items()` gives a loop each key together with its value:

      ```python
      for name, age in {"Ada": 36, "Bo": 7}.items():
          print(name, age)  # Ada 36, then Bo 7
      ```

      After `feed({x: 2, y: 3})`, `x.value` is 2 and `y.value` is 3.
    task: >-
      Make `feed` store each number of `feed_dict` in its node's `value`, replacing any old one. It need not return
      anything.
    hints:
      - Loop as the example does. Here each key is a node, and each value is a number.
      - Assigning to the loop's variable does not change the node. Assign to the node's attribute.
      - Loop over the dictionary's items with two names. Inside the loop, store the number in the node's `.value`.
    checks:
      - title: feed sets every input
        setup: |
          inputs = [Input() for _ in numbers]
          feed_dict = dict(zip(inputs, numbers))
        value: |
          feed(feed_dict)  # an Input for each of the numbers
          [node.value for node in inputs]
        expect: [2, 3]
        examples: [{numbers: [2, 3]}, {numbers: [0]}, {numbers: [5, 5, -1.125]}]
        given:
          numbers: rng.uniform(-9, 9, rng.integers(2, 6)).round(1).tolist()
        trials: 6
      - title: feed replaces an old value
        setup: |
          x = Input()
          x.value = old
        value: |
          feed({x: new})  # x.value was `old`
          x.value
        examples: [{new: 0}]
        given:
          old: rng.integers(1, 5)
          new: rng.integers(5, 10)
        trials: 6

  - title: Is this node ready?
    text: |
      Now for finding an order. It is like getting dressed: a shoe has to wait for its sock, and whatever waits for
      nothing can go on next.

      We will grow a list, `order`, one node at a time. A node is **ready** to join it
      when *all* the nodes that it reads are already there. For `b = Mul(a, y)`:

      ```text
      order        is b ready?
      [x]          False
      [x, y]       False, because a is still missing
      [x, y, a]    True
      ```

      An `Input` reads nothing, so it is always ready. Python's `in` tells you whether a list holds something, as
      in `a in order`.
    task: >-
      Make `is_ready` return `True` if every one of `node.inbound_nodes` is in `order`, and otherwise `False`. A node
      can read any number of nodes.
    hints:
      - One missing node is enough for a no. When can you be sure of a yes?
      - Loop over `node.inbound_nodes`, and test each with `not in`.
      - Return `False` as soon as one is not in `order`. Return `True` only after the loop has ended.
    checks:
      - title: is_ready waits for every inbound node
        setup: |
          nodes = {name: Input() for name in "wxyz"}
          node = Add(*[nodes[name] for name in reads]) if reads else Input()
          order = [nodes[name] for name in order]
        value: |
          is_ready(node, order)  # `reads` names its inbound nodes
        expect: false
        examples:
          - {reads: "['x', 'y']", order: "['x']"}
          - {reads: "['x', 'y']", order: "['y', 'x']"}
          - {reads: "['x', 'y']", order: "['y', 'z']"}
          - {reads: "['x', 'y']", order: "[]"}
          - {reads: "['x', 'y']", order: "['x', 'z', 'y']"}
          - {reads: "['x', 'y', 'z']", order: "['x', 'y']"}
          - {reads: "['x', 'x']", order: "['x']"}
          - {reads: "[]", order: "[]"}
        given:
          reads: rng.permutation(list("wxyz"))[:rng.integers(2, 4)].tolist()
          order: rng.permutation(list("wxyz"))[:rng.integers(2, 5)].tolist()
        trials: 8

  - title: Sort the graph
    text: |
      **Kahn's algorithm** keeps two lists. `ready` is a to-do list, of the nodes that wait for nothing. `order` holds
      those that are done. Here `a` and `b` both read `x`, and `c` reads both of them, which makes a **diamond**:

      ```text
          +-> a --+         take   order      ready   because
      x --+       +-> c                       x       x reads nothing
          +-> b --+         x      x          a b     both read only x
                            b      x b        a       c still needs a
                            a      x b a      c       c has both now
                            c      x b a c            nothing is left
      ```

      Only a node that reads the one just taken can have become ready. Those **readers** are in its `outbound_nodes`.
      `feed_dict` holds all the inputs, so the plan is:

      ```text
      ready is list(feed_dict), a list of its keys. order is empty
      while ready is not empty:
          take any node out of ready, say with .pop()
          append it to order
          for each of its readers:
              if is_ready says so, append the reader to ready
      ```
    task: >-
      Finish `topological_sort`. Return a list that holds every node once, the inputs too, each after those it reads.
      Any such order is right. Do not change the nodes' own lists.
    question:
      ask: In the diamond, `order` is `[x, b]`. What goes wrong if `c` joins `ready` now, without asking `is_ready`?
      choices:
        - answer: Nothing, since `c` reads `b`
          why: It reads `a` too, and `a` is not in `order` yet.
        - answer: "`c` could be taken before `a`"
          right: true
          why: It would then run while `a` has no value. It has to wait until `a` is taken.
    plot:
      title: Kahn's algorithm on the diamond, one move at a time
      slider: {name: move, values: "range(9)"}
      text: |
        moves = [
            ("Start with the inputs.", "x", ""),
            ("Take x. Its readers are a and b.", "", "x"),
            ("Is a ready? Yes, it reads only x.", "a", "x"),
            ("Is b ready? Yes, it reads only x.", "a, b", "x"),
            ("Take b. Its reader is c.", "a", "x, b"),
            ("Is c ready? No, a is not in order.", "a", "x, b"),
            ("Take a. Its reader is c.", "", "x, b, a"),
            ("Is c ready? Yes, a and b are in order.", "c", "x, b, a"),
            ("Take c. Now ready is empty, so stop.", "", "x, b, a, c"),
        ]
        "{}\nready = [{}]\norder = [{}]".format(*moves[int(move)])
    hints:
      - You need a `while` loop that runs as long as `ready` holds anything, with a `for` loop inside it.
      - A list's `.pop()` removes its last item and returns it. Append that node to `order` before you look at its readers.
      - For each `reader` in the node's `outbound_nodes`, ask `is_ready(reader, order)`, and if so append it to `ready`.
        Return `order` after the `while` loop.
    checks:
      - title: Each node comes after those it reads
        setup: &graph |
          nodes = {}
          for name, sources in reads.items():
              nodes[name] = Add(*map(nodes.get, sources)) if sources else Input()
          feed_dict = {nodes[name]: 1 for name in reads if not reads[name]}

          def names_of(order):
              names = {node: name for name, node in nodes.items()}
              return order and [names.get(node, node) for node in order]
        value: names_of(topological_sort(feed_dict))
        judge: judges.py:is_topological
        examples:
          - reads: "{'x': [], 'y': [], 'a': ['x', 'y'], 'b': ['a', 'y']}"
          - reads: "{'x': [], 'a': ['x'], 'b': ['x'], 'c': ['a', 'b']}"
          - reads: "{'x': [], 'a': ['x'], 'b': ['a'], 'c': ['b'], 'd': ['x', 'c']}"
          - reads: "{'x': [], 'y': [], 'z': [], 'a': ['x', 'y'], 'b': ['z', 'x', 'a'], 'c': ['y', 'z']}"
        given:
          letters: list("xyabcde")[:rng.integers(5, 8)]
          reads: |-
            {name: rng.choice(letters[:i], 2, replace=False).tolist() if i > 1 else [] for i, name in enumerate(letters)}
        trials: 8

  - title: A node that reads one node twice
    text: |
      `square = Mul(x, x)` reads `x` twice, so it is in `x.outbound_nodes` twice as well. Your loop over
      that list then finds it ready two times, and it can end up in the order twice.

      With that mended, your library can run any graph in one line, as often as you like:

      ```python
      x, y = Input(), Input()
      square = Mul(x, x)
      output = Add(square, y, x)
      forward_pass(output, topological_sort({x: 3, y: 1}))  # 13
      forward_pass(output, topological_sort({x: 5, y: 0}))  # 30
      ```

      The next lesson gives you a faster sort. It counts how many nodes each one is still waiting for, instead of
      searching through `order`.
    task: >-
      Make `topological_sort` list every node only once, even a node that reads another twice, as `Mul(x, x)` does.
    hints:
      - Follow your loop by hand for `Mul(x, x)`. What is in `ready` just after `x` is taken?
      - A reader should join `ready` only if it is not there already.
      - Give your `if` a second condition, with `and` and `not in`.
    checks:
      - title: No node is listed twice
        setup: *graph
        value: names_of(topological_sort(feed_dict))
        judge: judges.py:is_topological
        examples:
          - reads: "{'x': [], 'a': ['x', 'x']}"
          - reads: "{'x': [], 'y': [], 'a': ['x', 'y', 'x'], 'b': ['a', 'a'], 'c': ['b', 'y']}"
          - reads: "{'x': [], 'a': ['x', 'x', 'x'], 'b': ['x', 'x', 'a']}"
        given:
          letters: list("xyabcd")[:rng.integers(4, 7)]
          reads: |-
            {name: rng.choice(letters[:i], rng.integers(2, 4)).tolist() if i > 1 else [] for i, name in enumerate(letters)}
        trials: 6
      - title: A whole graph runs, twice
        setup: |
          x, y = Input(), Input()
          output = Add(Mul(x, x), y, x)

          def sort_and_run(numbers):
              order = topological_sort({x: numbers[0], y: numbers[1]})
              return order and forward_pass(output, order)
        value: |
          sort_and_run(first), sort_and_run(second)  # x * x + y + x
        expect: [13, 30]
        examples: [{first: [3, 1], second: [5, 0]}]
        given:
          first: rng.integers(1, 5, 2).tolist()
          second: rng.integers(5, 9, 2).tolist()
        trials: 6

mistakes:
  - replace: return output_node.value
    with: return output_node
    say: "`forward_pass` returns a node. It should return the number in the output node's `.value`."
  - replace: return output_node.value
    with: return node.value
    say: That is the value of the last node in the list. Return the value of `output_node`, which can be any of them.
  - replace: "node.forward()\n    return output_node.value"
    with: "node.forward()\n        return node.value"
    say: That is the value of the first node in the list. Let the loop finish, then return the value of `output_node`.
  - replace: "    node.forward()"
    with: "    node.forward"
    say: The nodes never run, so their values stay as they were. Call each one's `forward()`, with the brackets.
  - replace: "    node.forward()"
    with: "    if node.value is None:\n            node.forward()"
    say: A node that already has a value keeps it. Run every node on each pass, so that old values are replaced.
  - replace: "    node.forward()"
    with: "    node.forward()\n        if node is output_node:\n            break"
    say: The pass stops at the output node, so later nodes keep their old values. Run every node in the list.
  - replace: node.value = number
    with: node = number
    say: The inputs never get their values. Store each number in the `.value` of its node.
  - replace: node.value = number
    with: "node.value = number\n        return"
    say: Only the first input gets its value. A `return` inside a loop ends it at once, and `feed` needs none.
  - replace: all(source in order
    with: any(source in order
    say: The node counts as ready when just one of its inbound nodes is in `order`. All of them have to be there,
      so a node that reads nothing is always ready.
  - replace: return all(source in order for source in node.inbound_nodes)
    with: "for source in node.inbound_nodes:\n        return source in order\n    return True"
    say: Only the first inbound node decides the answer. Say `True` only when you have looked at all of them.
  - replace: for source in node.inbound_nodes)
    with: for source in node.inbound_nodes[-1:])
    say: Only the last inbound node decides the answer. A single missing node, anywhere, has to make it `False`.
  - replace: for source in node.inbound_nodes)
    with: for source in node.outbound_nodes)
    say: The answer is always `True`. Look through the node's `inbound_nodes`, and say `False` if one is not in `order`.
  - replace: all(source in order for source in node.inbound_nodes)
    with: node in order
    say: The answer is always `False`. It should be `True` when each of the node's `inbound_nodes` is in `order`.
  - replace: reader in node.outbound_nodes
    with: reader in node.inbound_nodes
    say: Your order holds only the inputs, so no other node is ever found to be ready. Look at which nodes you test, what
      you test them against, and when.
  - replace: is_ready(reader, order) and reader not in ready
    with: reader not in order and reader not in ready
    say: A node joins the order as soon as one of the nodes that it reads is there. It has to wait for all of them.
  - replace: "is_ready(reader, order) and "
    with: ""
    say: A node joins the order without waiting for all the nodes that it reads. Ask `is_ready` about each reader first.
  - replace: " and reader not in ready"
    with: ""
    say: A node that reads the same node twice is listed more than once. Add it to `ready` only if it is not there yet.
  - replace: return order
    with: "for node in order:\n        node.outbound_nodes = []\n    return order"
    say: The first run is right, but the second repeats its result. Sorting has to leave the nodes' own lists as they
      were, so that the next sort finds every node again.
  - replace: return order
    with: return
    say: "`topological_sort` gives None. After the `while` loop has ended, return the list of nodes."
  - replace: return order
    with: return order[::-1]
    say: The order is backwards, with the inputs at the end. Each node has to come after those it reads.

also_right:
  - replace: ready.pop()
    with: ready.pop(0)
  - replace: return all(source in order for source in node.inbound_nodes)
    with: return set(node.inbound_nodes) <= set(order)
  - replace: |-
      if is_ready(reader, order) and reader not in ready:
    with: |-
      waiting[reader] = waiting.get(reader, len(reader.inbound_nodes)) - 1
                  if waiting[reader] == 0:
    and:
      - {replace: "order = []", with: "order, waiting = [], {}"}
  - replace: "    ready = list(feed_dict)\n"
    with: |
      # Depth first: a node goes in front of everything that depends on it.
          found = []

          def visit(node):
              if node not in found:
                  for reader in node.outbound_nodes:
                      visit(reader)
                  found.insert(0, node)

          for node in feed_dict:
              visit(node)
          return found
