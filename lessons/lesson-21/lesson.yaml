title: A language model
uses: [lesson-17/tensor.py, lesson-18/functions.py, lesson-19/layers.py]

steps:
  - title: Text is its own answer key
    text: |
      A **language model** reads some text, and guesses what comes next. Yours will guess one character, out of 32.
      That is choosing among classes, just as with the digits. The given `book.py` turns each character into its
      **id**: 0 for a space, 1 for `a`, 2 for `b`, and so on.

      Nobody has to label the data, since the text holds the answers. The characters that the model may read are its
      **context**. With a context of 3, `alice` gives two examples:

      ```text
      context    next           X             labels
      a l i       c          1  12   9           3
      l i c       e         12   9   3           5
      ```

      The text is five chapters of *Alice's Adventures in Wonderland*, by Lewis Carroll (1865), which is in the public
      domain. See `CREDITS.txt`.
    task: In `language.py`, finish `examples`. From an array of ids, return two arrays, `X` and `labels`, with every example in order.
    hints:
      - An example can start anywhere that leaves room for its label. So there are `len(ids) - context` of them.
      - "A row is `ids[start : start + context]`. Collect the rows in a list, and give that to `np.array`."
      - The labels need no loop. They are all the ids but the first few, `ids[context:]`.
    checks:
      - title: Every run of ids has its label
        value: |
          X, labels = examples(ids, context)
          {"X": X, "labels": labels}
        same_type: true
        examples: [{ids: "np.array([1, 12, 9, 3, 5])", context: 3}]
        given:
          ids: rng.integers(0, 32, rng.integers(5, 8))
          context: int(rng.integers(1, 4))
        trials: 4

  - title: A vector for each character
    text: |
      An id is only a name. `e` is 5, but it is not five times `a`. So we give each character a short row of numbers,
      its **embedding**, and look that up in a table:

      ```text
      table                  ids          result
      row 0:   0.1   0.9     [2, 0, 2]    0.7  -0.3
      row 1:  -0.5   0.4                  0.1   0.9
      row 2:   0.7  -0.3                  0.7  -0.3
      ```

      A tensor cannot be indexed with `[ ]`. Your `pick`, from lesson 18, does that job, and passes slopes back.

      The table is a parameter. It starts at random, and slopes move its rows like any other weights. Characters
      that are used alike end up with similar rows. Then what the model learns about one helps with the others.
    task: Finish `Embedding.forward`. Look up the `ids` in `self.table`, in a way that lets slopes get back to the table.
    question:
      ask: A batch has no `z` in it. What slopes does the table's row for `z` get?
      choices:
        - answer: Zeros
          right: true
          why: The row was never picked, so it did not touch the loss. Rare characters learn slowly.
        - answer: The same as every other row
          why: Each slope goes back only to the row that its entry came from.
        - answer: The ones from the batch before
          why: Your `backward` clears the old slopes first.
    hints:
      - You wrote an operation for this in lesson 18.
      - Indexing a table with an array of integers gives a whole row for each one.
      - Call `pick` with the table and the ids, and return the result.
    checks:
      - title: Rows are looked up, and get their slopes
        setup: |
          embedding = Embedding(3, 2, np.random.default_rng(0))
          embedding.table.data = table
        value: |
          out = embedding.forward(ids)
          out.backward()
          {"out": out.data, "table.grad": embedding.table.grad}
        examples: [{table: "np.array([[0.1, 0.9], [-0.5, 0.4], [0.7, -0.3]])", ids: "np.array([2, 0, 2])"}]
        given:
          table: rng.uniform(-1, 1, (3, 2)).round(1)
          ids: rng.integers(0, 3, (2, 2))
        trials: 2

  - title: From context to scores
    text: |
      Look up each character of the context, lay the vectors end to end, and hand that row to an MLP. For 50 examples,
      a context of 5, and embeddings of width 12:

      ```text
      X                     (50, 5)
      self.embedding        (50, 5, 12)
      one flat row each     (50, 60)
      self.mlp              (50, 32)      a score for each character
      ```

      The sizes vary, so reshape to `len(X)` rows, and give -1 as their length, which means whatever fits.

      The loss and the training loop are the ones that read digits. Nothing in them has to change.

      The plot trains a tiny model with embeddings of width 2, so that each character is a point. Nobody tells it
      what a vowel is. Move the slider, and watch the vowels find each other.
    task: Finish `CharModel.forward`, as in the table. Return the scores as a tensor. Then move the slider.
    hints:
      - It is much like the end of `ConvNet.forward`.
      - "`len(X)` is the number of examples. In a reshape, -1 means whatever fits."
      - Reshape `self.embedding(X)` to `(len(X), -1)`, and return what `self.mlp` makes of it.
    plot:
      title: Where the characters lie
      x_label: first number
      y_label: second number
      setup: |
        rng = np.random.default_rng(0)
        X, labels = examples(read_book()[0][:20000], 2)
        model = CharModel(2, 2, 24, rng)
        optimiser, tables = Adam(model.parameters(), 0.02), {}
        for done in 0, 10, 25, 50, 100, 200, 400:
            train(model, optimiser, X, labels, done - optimiser.t, rng, size=64)
            tables[done] = model.embedding.table.data.copy()
      slider: {name: steps, values: "[0, 10, 25, 50, 100, 200, 400]"}
      dots:
        vowels: tables[steps][encode("aeiou")]
        consonants: tables[steps][encode("bcdfghklmnprstvw")]
        space: tables[steps][encode(" ")]
        punctuation: tables[steps][encode(".,!?")]
    checks:
      - title: The scores and their slopes are right
        setup: |
          model = CharModel(X.shape[1], 2, 6, np.random.default_rng(0), characters=4)
          for name, tensor in model.named_parameters().items():
              tensor.data = np.random.default_rng(list(name.encode())).uniform(-1, 1, tensor.shape).round(3)
        value: |
          scores = model.forward(X)  # 4 characters, and fixed weights
          scores.backward()
          {"scores": scores.data, "table.grad": model.embedding.table.grad}
        examples: [{X: "np.array([[0, 1, 3], [2, 2, 1]])"}]
        given: {X: "rng.integers(0, 4, (3, 2))"}
        trials: 2

  - title: Temperature
    text: |
      To write, the model has to choose a character. Always taking the best one soon goes round in circles:
      `the was the was the`. So we draw at random, by the probabilities.

      The **temperature** sets how daring the draw is. Divide the scores by it, before softmax:

      ```text
      temperature    scores / temperature    probabilities
          1            2    1    0           0.665  0.245  0.090
          0.5          4    2    0           0.867  0.117  0.016
          2            1    0.5  0           0.506  0.307  0.186
      ```

      A low temperature widens the gaps, so the favourite nearly always wins. A high one gives the others a chance.

      Nothing is learned here, so `chances` takes a plain array and returns one. Your `softmax` wants a tensor.
    task: Finish `chances`. Return a plain array of probabilities. It has to work at a temperature as low as 0.001.
    hints:
      - Divide first. Then apply softmax.
      - Wrap the divided scores in `Tensor`. Your `softmax` already copes with huge scores.
      - Call `softmax(Tensor(scores / temperature))`, and return its `.data`.
    plot:
      title: The chances of eight scores
      x_label: score
      y_label: probability
      slider: {name: temperature, values: "[0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 5]", start: 1}
      x: np.arange(8) / 2
      curves: {chance: "chances(x, temperature)"}
    checks:
      - title: The temperature changes the chances
        value: chances(scores, temperature)
        expect: [0.867, 0.117, 0.016]
        examples:
          - {scores: "np.array([2.0, 1.0, 0.0])", temperature: 0.5}
          - {scores: "np.array([2.0, 1.999])", temperature: 0.001}
        given:
          scores: rng.uniform(-2, 2, 3).round(1)
          temperature: float(rng.choice([0.5, 0.8, 2, 3]))
        trials: 4

  - title: Let it write
    text: |
      Guess a character, add it to the text, and guess again. The model reads its own writing. Every chatbot writes
      in just this way.

      ```text
      the rab     ->  b
      the rabb    ->  i
      the rabbi   ->  t
      ```

      These are the pieces. The list `ids` already holds the start.

      ```python
      model.next_scores(ids)           # scores for what follows the list
      rng.choice(len(probs), p=probs)  # an id, drawn by probability
      decode(ids)                      # the text that the ids spell
      ```

      The plot shows a model with a moment's training. `python language.py` trains for longer. Its loss starts near
      3.5, which is a blind guess among 32. Watch noise turn into words as it falls.
    task: Finish `write`. Draw `length` characters, one at a time, by their `chances`. Return the whole text, with its start.
    hints:
      - Loop `length` times. Each time round, the list `ids` grows by one.
      - Inside the loop, get the scores, turn them into probabilities with the temperature, and draw an id.
      - Use `chances(model.next_scores(ids), temperature)` as `probs`. Append the drawn id, and decode after the loop.
    plot:
      title: Your model writes
      setup: |
        rng = np.random.default_rng(0)
        model = CharModel(3, 10, 64, rng)
        train(model, Adam(model.parameters(), 0.02), *examples(read_book()[0][:20000], 3), 400, rng, size=64)
      slider: {name: temperature, values: "[0.01, 0.3, 0.5, 0.7, 1, 2]", start: 0.5}
      text: write(model, "alice ", 120, temperature, np.random.default_rng(1))
    checks:
      - title: Each character follows from the text so far
        setup: |
          class Adder:
              def next_scores(self, ids):
                  return 1000.0 * (np.arange(32) == sum(ids) % 26 + 1)

          model, rng = Adder(), np.random.default_rng(0)
        value: |
          # This model is sure of the next letter, which depends on all so far.
          write(model, start, length, 1.0, rng)
        examples: [{start: "'a'", length: 4}]
        given:
          start: str(rng.choice(["alice", "the cat", "oh", "down"]))
          length: int(rng.integers(2, 7))
        trials: 2
      - title: Characters are drawn by their chances
        setup: |
          class Coin:
              def next_scores(self, ids):
                  return np.array([-9000.0, gap, 0.0] + [-9000.0] * 29)

          model, rng = Coin(), np.random.default_rng(0)
        value: |
          # This model always scores a higher than b, by the gap.
          write(model, "b", 200, 8.0, rng).count("a") / 200
        examples: [{gap: 3.0}]
        given: {gap: "float(rng.choice([-4, -5]))"}
        condition: |
          chance_of_a = 1 / (1 + np.exp(-gap / 8))
          abs(value - chance_of_a) < 0.16
        say: a share of a's that is near the chance of a, at a temperature of 8
        trials: 2

mistakes:
  - replace: return X, ids[context:]
    with: "return X, ids[context - 1 : -1]"
    say: Each label is the last id of its own row, so the model would only copy. It should be the id after the row.
  - replace: range(len(ids) - context)
    with: range(len(ids) - context + 1)
    say: There is one row too many. The last run of ids has nothing after it to guess.
  - replace: return X, ids[context:]
    with: return X * 1.0, ids[context:]
    say: The ids in `X` have become floats, which cannot look up a row. Keep them as integers.
  - replace: pick(self.table, ids)
    with: Tensor(self.table.data[ids])
    say: The rows are right, but no slope gets back to the table, so it could never learn. Use `pick`.
  - replace: pick(self.table, ids)
    with: self.table[ids]
    say: A tensor cannot be indexed with `[ ]`. Look up the rows with your `pick`, which lets slopes get back.
  - replace: self.mlp(vectors.reshape(len(X), -1))
    with: softmax(self.mlp(vectors.reshape(len(X), -1)))
    say: Those are probabilities. Return the bare scores, since `cross_entropy` applies softmax itself.
  - replace: vectors.reshape(len(X), -1)
    with: vectors.data.reshape(len(X), -1)
    say: The scores are right, but no slope gets back to the table. Reshape the tensor, and not its `.data`.
  - replace: vectors.reshape(len(X), -1)
    with: vectors.reshape(50, 60)
    say: The reshape fits only the sizes in the text. Use `len(X)` for the number of rows, and -1 for their length.
  - replace: vectors.reshape(len(X), -1)
    with: vectors.reshape(50, -1)
    say: The reshape always makes 50 rows, but a batch can have any size. Use `len(X)`.
  - replace: scores / temperature
    with: scores * temperature
    say: The scores are multiplied by the temperature. Divide them by it.
  - replace: softmax(Tensor(scores / temperature)).data
    with: softmax(Tensor(scores)).data / temperature
    say: The probabilities are divided, so they no longer add up to 1. Divide the scores, before softmax.
  - replace: rng.choice(len(probs), p=probs)
    with: np.argmax(probs)
    say: The favourite wins every time. Draw each id with `rng.choice`, by its probability.
  - replace: model.next_scores(ids)
    with: model.next_scores(list(encode(start)))
    say: Every character is guessed from the start alone. Ask for new scores each time, from all the ids so far.

also_right:
  - replace: pick(self.table, ids)
    with: np.eye(len(self.table))[ids] @ self.table
    and:
      - {replace: "rng.choice(len(probs), p=probs)", with: "int(np.argmax(rng.multinomial(1, probs)))"}
  - replace: "np.array([ids[start : start + context] for start in range(len(ids) - context)])"
    with: "np.stack([ids[i : len(ids) - context + i] for i in range(context)], axis=1)"
    and:
      - {replace: "rng.choice(len(probs), p=probs)", with: "np.searchsorted(np.cumsum(probs), 1 - rng.random())"}
