title: Attention
uses:
  - lesson-17/tensor.py
  - lesson-18/functions.py
  - lesson-19/layers.py
  - lesson-21/language.py
  - lesson-21/book.py

steps:
  - title: Mixing the past
    text: |
      Your language model has separate weights for each place in its context. A longer context needs more of them,
      and what it learns at one place is no help at another.

      Here is another way. Each position in the text holds a vector, and reads a **mix** of the vectors up to its
      own. The simplest mix is their mean. One matrix product takes that mean for every position at once:

      ```text
      shares               values      mixed
      1     0     0          6           6
      1/2   1/2   0     @    2     =     4
      1/3   1/3   1/3        7           5
      ```

      Row `i` says how much position `i` reads from each position. The zeros keep it from reading the future, which
      it is meant to guess.

      `np.tril(A)` keeps the lower triangle of `A`, with its diagonal, and sets the rest to 0.
    task: In `attention.py`, finish `even_shares`. Return that table of shares as a plain array, for any length.
    hints:
      - Start from a triangle of ones. Then make each row add up to 1.
      - "`np.tril(np.ones((length, length)))` is the triangle."
      - Divide the triangle by its own sums, taken with `axis=1` and `keepdims=True`.
    plot:
      title: Each row reads the columns up to its own
      slider: {name: length, values: "np.arange(2, 11)", start: 5}
      image: even_shares(length)
    checks:
      - title: Each row shares evenly among the past
        value: even_shares(length)
        expect: [[1, 0, 0], [0.5, 0.5, 0], [0.333, 0.333, 0.333]]
        examples: [{length: 3}, {length: 2}]
        given: {length: "int(rng.integers(4, 7))"}
        trials: 3

  - title: Queries and keys
    text: |
      A mean is a blur. A position should read most from those that matter to it. **Attention** lets it choose.

      Each position makes a **query**, a vector that says what it is looking for. Each also makes a **key**, which
      says what it has. A query and a key match well when the sum of their products is high:

      ```text
      query  1  0  2  0      key  3  1  1  5      3 + 0 + 2 + 0  =  5
                             key  0  4 -1  2      0 + 0 - 2 + 0  = -2
      ```

      Wide vectors give large sums, and softmax would then pick one winner before anything is learned. So divide by
      the square root of the width, as you did for weights. Here the scores are 2.5 and -1.

      One matrix product scores every pair. The result has a row for each query and a column for each key. Tensors
      come in stacks, so transpose with `.swapaxes(-1, -2)`.
    task: Finish `match`. Score every query against every key, and divide by the square root of `width`. Return a tensor.
    hints:
      - Each key is a row. For the product, it has to become a column.
      - "The shapes are (length, width) @ (width, length), so the queries come first."
      - Multiply `queries` by `keys.swapaxes(-1, -2)` with `@`. Divide that by `np.sqrt(width)`.
    checks:
      - title: Every query is scored against every key
        setup: Q, K = Tensor(queries), Tensor(keys)
        value: |
          scores = match(Q, K)
          scores.backward()
          {"scores": scores.data, "Q.grad": Q.grad, "K.grad": K.grad}
        examples:
          - {queries: "np.array([[1, 0, 2, 0], [0, 1, 0, 0]])", keys: "np.array([[3, 1, 1, 5], [0, 4, -1, 2]])"}
          - {shape: "(1, 2, 3, 2)"}
        given:
          shape: (2, 2, 3)
          queries: rng.integers(-2, 4, shape)
          keys: rng.integers(-2, 4, shape)
        trials: 3

  - title: No peeking
    text: |
      Softmax turns each row of scores into shares that add up to 1. But first the future has to be hidden.

      A score of 0 would not hide it, since `exp(0)` is 1. So add minus infinity, `-np.inf`, whose power is exactly 0.
      The array that you add is called a **mask**:

      ```text
      scores        mask                  shares
      1  5  9       0  -inf  -inf         1      0      0
      2  2  9   +   0     0  -inf    ->   0.5    0.5    0
      2  1  0       0     0     0         0.665  0.245  0.090
      ```

      `np.where(allowed, 0.0, -np.inf)` makes it from a triangle of ones. It is a plain array, and broadcasts over a
      whole stack of scores.
    task: Finish `look_back`. Add the mask to the scores, then apply your `softmax`. Return the shares as a tensor.
    question:
      ask: Every score is 0. What share does the fourth position give to the first?
      typed: true
      choices:
        - {answer: "0.25", right: true, why: "It sees four positions, all alike. With no preferences, attention is the mean from step 1."}
        - {answer: "0", why: A score of 0 has a power of 1. Only the mask gives a share of 0.}
        - {answer: "1", why: That is its power. Softmax divides it by the row's total.}
    hints:
      - The triangle of ones from step 1 marks what is allowed.
      - The mask has the shape `(length, length)`. It goes in before softmax, so that each row still adds up to 1.
      - Let `allowed` be `np.tril` of a square of ones. Then take the softmax of `scores + np.where(allowed, 0.0, -np.inf)`.
    checks:
      - title: The future gets no share
        setup: S = Tensor(scores)
        value: |
          shares = look_back(S)
          (shares * scores).backward()
          {"shares": shares.data, "S.grad": S.grad}
        tolerance: 0.000001
        examples: [{scores: "np.array([[1, 5, 9], [2, 2, 9], [2, 1, 0]])"}]
        given: {scores: "rng.uniform(-2, 2, (2, 2, 2)).round(1)"}
        trials: 2

  - title: Several heads
    text: |
      One row of shares can look for one thing. A position may want several: the letter before it, say, and the start
      of its word. So we cut each vector into parts, called **heads**, and each head attends by itself.

      ```text
      position 0:  1 2 3 4        head 0:  1 2      head 1:  3 4
      position 1:  5 6 7 8                 5 6               7 8
      ```

      `match` and `look_back` work on the last two axes, and treat the others as a stack. So move the heads into the
      stack, and those two need no change. For 50 texts of length 8, with 4 heads:

      ```text
      x                        (50, 8, 48)
      cut each vector          (50, 8, 4, 12)
      swap two axes            (50, 4, 8, 12)
      ```

      A reshape alone cannot do it. It keeps the numbers in reading order, so it would mix up the positions.
    task: Finish `split_heads`, with the tensor's `reshape` and `swapaxes`. The given `join_heads` undoes it.
    hints:
      - Read `join_heads`. You need its two moves, in the opposite order.
      - Each head's part has the width `width // heads`.
      - Reshape to `(n, length, heads, width // heads)`. Then swap axes 1 and 2.
    checks:
      - title: Each head gets its part of every vector
        setup: X = Tensor(x)
        value: |
          parts = split_heads(X, heads)
          (parts * parts).backward()
          {"parts": parts.data, "X.grad": X.grad}
        examples:
          - {x: "np.array([[[1, 2, 3, 4], [5, 6, 7, 8]]])", heads: 2}
        given:
          x: rng.integers(0, 10, (2, 2, 6))
          heads: 3
        trials: 2

  - title: The attention layer
    text: |
      Each position makes a third vector, its **value**: what it hands over when it is read. Three linear layers make
      all three from the same `x`, so the network *learns* what to ask, what to show and what to hand over.

      1. Pass `x` through `self.query`, `self.key` and `self.value`. Split each result into `self.heads` heads.
      2. `match` the queries with the keys, and `look_back` to get the shares.
      3. Mix the values: `shares @ values`, just as in step 1.
      4. Join the heads, and pass the result through `self.output`.

      The plot trains one head on a game. At each position in a row of digits, it must name the **largest so far**.
      Rows are the readers, and columns are what they read. At first the shares are nearly even. Move the slider, and
      see bright stripes form in the third and sixth columns, which are the digits 4 and 7. Nobody told it where to look.
    task: Finish `Attention.forward`, by the four parts in the text. Then move the slider, and run `python attention.py`.
    question:
      ask: The last position reads the others. You shuffle those others. What happens to its result?
      choices:
        - answer: It stays the same
          right: true
          why: Attention goes by what a vector holds, and not by where it is. For text that is a problem, which the next lesson solves.
        - answer: It changes, since nearer positions count for more
          why: A score comes from a query and a key alone. Distance plays no part in it.
        - answer: It is shuffled in the same way
          why: The shares are shuffled, along with the values. But the result is their sum, and a sum has no order.
    hints:
      - Every part is a function that you already have. Five lines are enough.
      - The queries are `split_heads(self.query(x), self.heads)`. Make the keys and the values in the same way.
      - The shares are `look_back(match(queries, keys))`. Return `self.output(join_heads(shares @ values))`.
    plot:
      title: Where each position looks
      setup: |
        rng = np.random.default_rng(0)
        player, row = Player(rng), [2, 1, 4, 0, 3, 7, 5, 6]
        optimiser, rounds, seen = Adam(player.parameters(), 0.01), game(1000, rng), {}
        for done in 0, 10, 20, 30, 50, 100:
            train(player, optimiser, *rounds, done - optimiser.t, rng, size=32)
            seen[done] = player.shares(row), accuracy(player, *game(100, rng))
      slider: {name: steps, values: "[0, 10, 20, 30, 50, 100]"}
      image: seen[steps][0]
      text: f"The digits are 2 1 4 0 3 7 5 6. It gets {seen[steps][1]:.0%} of the game right."
    checks:
      - title: The result and its slopes are right
        setup: |
          layer = Attention(4, heads, np.random.default_rng(0))
          for name, tensor in layer.named_parameters().items():
              tensor.data = np.random.default_rng(list(name.encode())).uniform(-1, 1, tensor.shape).round(2)
          X = Tensor(x)
        value: |
          out = layer.forward(X)  # an Attention of width 4, with fixed weights
          out.backward()
          {"out": out.data, "X.grad": X.grad}
        examples: [{heads: 1}]
        given:
          x: rng.uniform(-1, 1, (1, 3, 4)).round(1)
          heads: 2
        trials: 2

mistakes:
  - replace: allowed.sum(axis=1, keepdims=True)
    with: allowed.sum(axis=1)
    say: Each column is divided by a row's total. Keep the totals as a column, with `keepdims=True`.
  - replace: " / np.sqrt(width)"
    with: ""
    say: The scores are not scaled. Divide them by the square root of the width.
  - replace: queries @ keys.swapaxes(-1, -2)
    with: keys @ queries.swapaxes(-1, -2)
    say: There is a row for each key. Each query needs a row, so the queries come first in the product.
  - replace: softmax(scores + np.where(allowed, 0.0, -np.inf))
    with: softmax(scores * allowed)
    say: The future has a score of 0, which still earns a share. Add `-np.inf` to those scores.
  - replace: softmax(scores + np.where(allowed, 0.0, -np.inf))
    with: softmax(scores) * allowed
    say: The future is hidden after softmax, so the rows no longer add up to 1. Add the mask before it.
  - replace: np.where(allowed, 0.0, -np.inf)
    with: np.where(allowed.T, 0.0, -np.inf)
    say: Each position reads the future, and not the past. It is the lower triangle that is allowed.
  - replace: x.reshape(n, length, heads, width // heads).swapaxes(1, 2)
    with: x.reshape(n, heads, length, width // heads)
    say: The shape is right, but the positions are mixed up. Cut each vector first, and then swap two axes.
  - replace: split_heads(self.value(x), self.heads)
    with: split_heads(x, self.heads)
    say: The positions hand over `x` itself. Pass it through `self.value` first.
  - replace: look_back(match(queries, keys))
    with: look_back(match(keys, queries))
    say: The keys do the asking, and the queries are read. Give `match` the queries first, then the keys.
  - replace: look_back(match(queries, keys))
    with: softmax(match(queries, keys))
    say: Positions can read the future. Get the shares from `look_back`.
  - replace: self.output(join_heads(shares @ values))
    with: join_heads(shares @ values)
    say: The joined heads are returned as they are. Pass them through `self.output`.

also_right:
  - replace: np.where(allowed, 0.0, -np.inf)
    with: (1 - allowed) * -1e9
    and:
      - {replace: "queries @ keys.swapaxes(-1, -2) / np.sqrt(width)", with: "(queries * width**-0.5) @ keys.swapaxes(-2, -1)"}
  - replace: allowed / allowed.sum(axis=1, keepdims=True)
    with: np.array([[(j <= i) / (i + 1) for j in range(length)] for i in range(length)])
  - replace: np.where(allowed, 0.0, -np.inf)
    with: np.where(allowed, 1.0, -np.inf)
