title: A transformer that writes
uses:
  - lesson-17/tensor.py
  - lesson-18/functions.py
  - lesson-19/layers.py
  - lesson-21/language.py
  - lesson-21/book.py
  - lesson-21/alice.txt
  - lesson-21/CREDITS.txt
  - lesson-22/attention.py

steps:
  - title: Keep the numbers in range
    text: |
      A **transformer** is attention and MLPs, stacked in turns. Two small ideas let such a deep stack learn.

      In lesson 19 you saw a signal die or explode on its way through many layers. Good starting weights help, but
      training changes them. **Layer normalisation** resets each vector to a mean of 0 and a spread of 1:

      ```text
      x                                   1    1    7    7
      centred: x minus its mean          -3   -3    3    3
      variance: the mean of centred**2    9
      centred / (variance + 1e-5)**0.5   -1   -1    1    1
      ```

      Then multiply by `self.gain` and add `self.bias`. Those are learned, so the network can choose another range.

      Take both means with `axis=-1` and `keepdims=True`. Each vector is treated by itself, so no position learns
      anything about a later one. The `1e-5` saves you from dividing by 0.
    task: In `transformer.py`, finish `LayerNorm.forward`. Use tensor operations all the way, so that it needs no `back`.
    hints:
      - Follow the table from the top, then apply the gain and the bias.
      - A tensor has `.mean` and `**`. `np.sqrt` does not work on one, so use `** 0.5`.
      - Keep `centred` and `variance`. Return `centred / (variance + 1e-5) ** 0.5 * self.gain + self.bias`.
    checks:
      - title: Each vector is normalised, and gets its slopes
        setup: |
          norm = LayerNorm(len(gain))
          norm.gain.data, norm.bias.data = 1.0 * gain, 1.0 * bias
          X = Tensor(x)
        value: |
          out = norm.forward(X)
          (out * out).backward()
          {"out": out.data, "X.grad": X.grad, "gain.grad": norm.gain.grad, "bias.grad": norm.bias.grad}
        digits: 4
        tolerance: 0.0001
        examples:
          - {x: "np.array([[1, 1, 7, 7]])", gain: "np.array([1, 1, 2, 2])", bias: "np.array([0, 0, 0, 5])"}
          - {x: "np.array([[2, 2, 2], [0, 0.01, 0.02]])"}
        given:
          x: rng.permutation(12).reshape(2, 2, 3)
          gain: rng.permutation([2, 3, -1])
          bias: rng.permutation([1, -2, 3])
        trials: 3

  - title: A block
    text: |
      The second idea is to let each layer **add** to `x`, and not replace it. That is a **residual connection**. A
      **block** has two:

      ```text
      x  ->  norm1  ->  attention  ->  added to x
      x  ->  norm2  ->  mlp        ->  added to x
      ```

      The second line starts from the new `x`. In attention, the positions read from each other. In the MLP, each
      works by itself on what it has read.

      Why add? Think of the very first `back` that you read. A sum passes slopes back *unchanged*. So they have a
      clear road from the loss to the first layer, however deep the stack is.

      The plot sends slopes back through a stack of small tanh layers, built in both ways.
    task: Finish `Block.forward`, as in the diagram. Only the copy that goes into a layer is normalised, and not the `x` that you add to.
    hints:
      - There are two lines, and each has the form `x + layer(norm(x))`.
      - Assign the first line's result to `x`, so that the second line uses it.
      - First add `self.attention` of `self.norm1(x)` to `x`. Do the same with `self.mlp` and `self.norm2`, and return it.
    plot:
      title: How much slope gets back to the input
      x_label: layers
      y_label: typical slope
      setup: |
        from functions import tanh

        def slope_at_input(depth, keep):
            rng = np.random.default_rng(0)
            first = signal = Tensor(rng.normal(size=(4, 32)))
            for _ in range(depth):
                signal = keep * signal + 0.5 * tanh(Linear(32, 32, rng)(signal))
            signal.backward()
            return first.grad.std() if depth else 1.0
      x: np.arange(9)
      curves:
        each adds to x: "[slope_at_input(depth, 1) for depth in x]"
        each replaces x: "[slope_at_input(depth, 0) for depth in x]"
    checks:
      - title: The block's result and slopes are right
        setup: |
          block = Block(4, 2, np.random.default_rng(0))
          for name, tensor in block.named_parameters().items():
              tensor.data = np.random.default_rng(list(name.encode())).uniform(-1, 1, tensor.shape).round(2)
          X = Tensor(x)
        value: |
          out = block.forward(X)  # a Block of width 4, with fixed weights
          out.backward()
          {"out": out.data, "X.grad": X.grad}
        digits: 4
        tolerance: 0.001
        given: {x: "rng.permutation(8).reshape(1, 2, 4) - 3"}
        trials: 2

  - title: The whole transformer
    text: |
      Attention cannot tell where a vector is, so to it `saw` and `was` hold the same things. The cure is a second
      table of embeddings, with a row for each **position**. Add that row to the character's own.

      For 16 texts of length 24, with a width of 48:

      ```text
      self.embedding of X                       (16, 24, 48)
      plus self.positions of 0, 1, 2, ... 23        (24, 48)
      each of self.blocks, in turn              (16, 24, 48)
      self.norm                                 (16, 24, 48)
      self.output                               (16, 24, 32)
      ```

      The result has scores for the next character at *every* position. A text may be shorter than `self.context`, so
      count the positions up to its own `length`.

      That is the design of GPT, on a small scale.
    task: Finish `Transformer.forward`, as in the table. Return the bare scores, as a tensor.
    hints:
      - Add two embeddings, loop over the blocks, and finish with two layers.
      - The positions are `np.arange(length)`. Their vectors broadcast over all the texts.
      - Start from `self.embedding(X) + self.positions(np.arange(length))`. Replace `x` with `block(x)` for each block.
    checks:
      - title: The scores and their slopes are right
        setup: |
          model = Transformer(np.random.default_rng(0), context=4, width=4, heads=2, blocks=2, characters=3)
          for name, tensor in model.named_parameters().items():
              tensor.data = np.random.default_rng(list(name.encode())).uniform(-1, 1, tensor.shape).round(2)
        value: |
          scores = model.forward(X)  # a tiny transformer, with fixed weights
          scores.backward()
          {
              "scores": scores.data,
              "embedding.table.grad": model.embedding.table.grad,
              "positions.table.grad": model.positions.table.grad,
          }
        digits: 4
        tolerance: 0.001
        examples: [{X: "np.array([[2, 0, 1]])"}]
        given: {X: "rng.integers(0, 3, (2, 2))"}
        trials: 2

  - title: Every position is an example
    text: |
      The transformer guesses at every position, and the mask keeps each guess honest. So one stretch of 24
      characters is 24 examples, for the price of one pass. The labels are the same stretch, moved on by one:

      ```text
      X         a  l  i  c
      labels    l  i  c  e
      ```

      It learns what follows `a`, `al`, `ali` and `alic`, all at once. A batch takes stretches from several starts:

      ```text
      ids = [10, 11, 12, 13, 14, 15]    starts = [3, 0]    length = 2

      X = [[13, 14],      labels = [[14, 15],
           [10, 11]]                [11, 12]]
      ```
    task: Finish `stretches`. Return two arrays of integers, `X` and `labels`, each with a row for every one of the `starts`.
    question:
      ask: Suppose that you left the mask out of attention. What would happen?
      choices:
        - answer: The loss would fall very low, and the writing would be nonsense
          right: true
          why: Each position would copy its label from the next one. When it writes, there is no next one to copy.
        - answer: It would write better, since it sees more
          why: It sees more only in training. When it writes, the future is not there yet.
        - answer: The loss would not fall
          why: It would fall very fast. Look at where each position's label can be found in `X`.
    hints:
      - A row of `X` is a slice of `ids`. Its labels are a slice that begins and ends one later.
      - "`[ids[start : start + length] for start in starts]` gives the rows of `X`."
      - Make a second list with `start + 1` in both places. Turn each list into an array, and return both.
    checks:
      - title: The labels are the stretch, moved on by one
        value: |
          X, labels = stretches(ids, starts, length)
          {"X": X, "labels": labels}
        same_type: true
        examples: [{ids: "np.arange(10, 16)", starts: "np.array([3, 0])", length: 2}]
        given:
          ids: rng.permutation(32)[:9]
          length: int(rng.integers(3, 5))
          starts: rng.permutation(5)[:2]
        trials: 3

  - title: Read what it writes
    text: |
      Open a terminal in the lesson's folder. The first command trains your transformer, for up to a minute, and
      saves it in `writer.npz`. The second loads that file, and carries on from any words that you give it.

      ```text
      python transformer.py
      python transformer.py the rabbit said
      ```

      Watch the order in which it learns: common letters, then spaces, then short words, then names. It will not
      make much sense. But it began knowing nothing, not even that words exist. Its loss on new text ends near 1.64,
      only a little below lesson 21's 1.72, since five chapters are not much to learn from.

      The plot lets you try temperatures. Until you have a `writer.npz`, it uses weights from another run, with a
      different random start.

      For better writing, raise `STEPS`, and watch the loss on new text. When that stops falling, the model is
      learning its five chapters by heart. Then it needs more text. Put any long English text in `alice.txt`.
    task: Run `python transformer.py`, and read what your transformer writes. Then give it a start of your own.
    plot:
      title: Your transformer writes
      setup: |
        model = Transformer(np.random.default_rng(0))
        source = SAVED.name if SAVED.exists() else "ready_trained.npz"
        load(model, source)
      slider: {name: temperature, values: "[0.3, 0.7, 1.5]", start: 0.7}
      text: |
        f"With {source}: " + write(model, "alice ", 120, temperature, np.random.default_rng(1))

  - title: The end, and where to go next
    text: |
      You began with a weighted sum. Now you have a library that finds its own slopes, a network that reads
      handwriting, and a transformer that writes. There is no part of them that you have not seen.

      Large language models are built in the same way. They read pieces of words, and have billions of parameters
      where yours has 51,584. After learning to guess what comes next, they are trained further to give helpful
      answers. The loop is still your `train_step`.

      Where to go next:

      - **Change something.** Take out the positions, or add a block. Guess what the loss will do, then find out.
      - **Learn PyTorch.** You will know `Tensor`, `backward`, `Module` and `Adam`. One difference: it keeps old
        slopes until you call `zero_grad()`.
      - **Watch** *Neural Networks: Zero to Hero*, by Andrej Karpathy.
      - **Read** *Attention Is All You Need* (2017), the paper that introduced the transformer.

      The files in this folder need only numpy. They are yours to keep.
    task: Answer the last question. Then go and build something of your own.
    question:
      ask: You invent a new layer, made of your tensor operations. What must you write so that it can learn?
      choices:
        - answer: Only its parameters and its `forward`
          right: true
          why: The graph records the rest. That is why new ideas are so quick to try. Well done, and enjoy it.
        - answer: Its `forward`, and a formula for its slopes
          why: You wrote none for attention, or for the transformer. Each small operation knows its own.
        - answer: Its `forward`, and a new optimiser
          why: Adam sees only a list of tensors and their slopes. It never knows what they are for.

mistakes:
  - replace: (variance + 1e-5) ** 0.5
    with: np.sqrt(variance + 1e-5)
    say: Numpy's functions do not work on a tensor. For the square root, use `** 0.5`.
  - replace: (variance + 1e-5) ** 0.5
    with: (variance + 1e-5)
    say: The vector is divided by its variance. The spread is the square root of that.
  - replace: (variance + 1e-5) ** 0.5
    with: variance ** 0.5
    say: A vector whose entries are all the same leads to 0 / 0. Add `1e-5` to the variance.
  - replace: (variance + 1e-5) ** 0.5
    with: np.sqrt(variance.data + 1e-5)
    say: The result is right, but no slope gets back through the spread. Keep the variance as a tensor, and use `** 0.5`.
  - replace: x = x + self.attention(self.norm1(x))
    with: x = self.attention(self.norm1(x))
    and: [{replace: return x + self.mlp, with: return self.mlp}]
    say: Each layer replaces `x`. Add its result to `x`.
  - replace: x = x + self.attention(self.norm1(x))
    with: "x = self.norm1(x)\n        x = x + self.attention(x)"
    and: [{replace: return x + self.mlp(self.norm2(x)), with: "x = self.norm2(x)\n        return x + self.mlp(x)"}]
    say: The `x` that you add to has been normalised. Normalise only the copy that goes into the layer.
  - replace: self.mlp(self.norm2(x))
    with: self.mlp(self.norm1(x))
    say: Both layers read through `self.norm1`, so they share one gain and bias. The MLP has its own, `self.norm2`.
  - replace: " + self.positions(np.arange(length))"
    with: ""
    say: The model is not told where each character is. Add the embeddings of the positions.
  - replace: np.arange(length))
    with: np.arange(self.context))
    say: There are positions for the whole context, but this text is shorter. Count them up to its own `length`.
  - replace: self.output(self.norm(x))
    with: self.output(x)
    say: The last normalisation is left out. Apply `self.norm` before `self.output`.
  - replace: ids[places + 1]
    with: ids[places] + 1
    say: 1 is added to each id. Add it to the places, to get the ids that come next.
  - replace: ids[places + 1]
    with: ids[starts + length]
    say: There is one label for each row. Every position needs its own, so `labels` has the shape of `X`.

also_right:
  - replace: (centred * centred).mean(axis=-1, keepdims=True)
    with: (x**2).mean(-1, True) - x.mean(-1, True) ** 2
    and:
      - {replace: "centred / (variance + 1e-5) ** 0.5 * self.gain", with: "self.gain * centred * (variance + 1e-5) ** -0.5"}
  - replace: ids[places], ids[places + 1]
    with: "[np.array([ids[start + k : start + k + length] for start in starts]) for k in (0, 1)]"
