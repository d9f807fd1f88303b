title: Convolution
uses:
  - lesson-16/training.npz
  - lesson-16/CREDITS.txt
  - lesson-17/tensor.py
  - lesson-18/functions.py
  - lesson-19/layers.py
  - lesson-19/digit_data.py

steps:
  - title: Slide a kernel
    text: |
      An MLP does not know which pixels are neighbours. If it learns to spot a stroke on the left, it must learn
      that all over again on the right.

      A **kernel** is a small square of weights. Lay it on a **patch** of the image, multiply entry by entry, and add
      up. Then slide it on by one pixel. Doing that everywhere is **convolution**:

      ```text
      image         kernel      result
      0  0  5  5    -1  1       0  10   0
      0  0  5  5    -1  1       0   7   3
      0  0  2  5
      ```

      The 7 is from the middle patch of the lower two rows: -0 + 5 - 0 + 2. This kernel answers strongly where ink
      starts, wherever that is.

      The kernel must fit inside the image. So the result has `height - size + 1` rows, and likewise for columns.
    task: In `convolution.py`, finish `slide`, on plain arrays. Loops are fine. Then move the slider to try some kernels.
    hints:
      - Make an array of zeros for the result. Fill it with a loop over rows, and one over columns inside that.
      - "The patch at a place is `image[row : row + size, column : column + size]`."
      - Multiply the patch by the kernel with `*`, and store the `np.sum` of that in the result's `[row, column]`.
    plot:
      title: A digit, and what a kernel finds in it
      setup: |
        digit = digits()[0][3]
        edge = np.array([[-1, 0, 1]] * 3) / 3
        kernels = {
            "ink starts, going right": edge,
            "ink ends, going right": -edge,
            "ink starts, going down": edge.T,
            "ink ends, going down": -edge.T,
            "a blur": np.ones((3, 3)) / 9,
        }
      slider: {name: kernel, values: "[1, 2, 3, 4, 5]"}
      image: np.hstack([digit, np.zeros((8, 1)), np.maximum(slide(np.pad(digit, 1), list(kernels.values())[kernel - 1]), 0)])
      text: list(kernels)[kernel - 1]
    checks:
      - title: slide weighs every patch
        value: slide(image, kernel)
        expect: [[0, 10, 0], [0, 7, 3]]
        examples:
          - {image: "np.array([[0, 0, 5, 5], [0, 0, 5, 5], [0, 0, 2, 5]])", kernel: "np.array([[-1, 1], [-1, 1]])"}
          - {image: "rng.integers(0, 5, (5, 3)) / 4", kernel: "rng.integers(-2, 3, (3, 3))"}
        given:
          image: rng.integers(0, 6, (3, 4))
          kernel: rng.permutation([-1, 0, 1, 2]).reshape(2, 2)
        trials: 3

  - title: Number the patches
    text: |
      Loops over pixels are slow, and `slide` has no slopes. One trick cures both. Lay each patch out flat, and its
      weighted sum is a plain matrix product, which your library knows.

      First work out which pixels each patch holds. Number the pixels in reading order. For an image of 3 by 3, and
      patches of size 2:

      ```text
      numbers      windows(3, 3, 2)
      0  1  2      [[[0, 1, 3, 4], [1, 2, 4, 5]],
      3  4  5       [[3, 4, 6, 7], [4, 5, 7, 8]]]
      6  7  8
      ```

      The shape is (2, 2, 4): two rows of places, two columns of places, and four pixels in each patch.
      `.ravel()` lays an array out flat.
    task: Finish `windows`. Return an array of integers whose entry `[row, column]` is that place's patch of `numbers`, laid out flat.
    hints:
      - It has the same two loops as `slide`. This time you keep the patch, and weigh nothing.
      - Start from `np.zeros((rows, columns, size * size), dtype=int)`. Only integers can be used as an index.
      - "Store `numbers[row : row + size, column : column + size].ravel()` in the result's `[row, column]`."
    checks:
      - title: Every patch has its pixel numbers
        value: windows(height, width, size)
        same_type: true
        expect: [[[0, 1, 3, 4], [1, 2, 4, 5]], [[3, 4, 6, 7], [4, 5, 7, 8]]]
        examples: [{height: 3, width: 3, size: 2}, {height: 4, width: 5, size: 3}]
        given:
          height: int(rng.integers(2, 5))
          width: int(rng.integers(3, 6))
          size: 2
        trials: 3

  - title: A layer of kernels
    text: |
      Nobody needs to design kernels. They are weights, so a network can learn them. `Conv` keeps a `Linear` layer,
      and each column of its weights is one kernel, laid flat. For 50 digits and 16 kernels of size 3:

      ```text
      images                            (50, 8, 8)
      one flat row for each image       (50, 64)
      pick the windows from each row    (50, 6, 6, 9)
      self.linear                       (50, 6, 6, 16)
      ```

      The result is 16 small **maps** for each image. Each map shows where one kernel found its pattern.

      To pick `a[:, where]`, the index is written `np.s_[:, where]`.

      You need no `back`. A pixel lies in several patches, and `pick` adds up its slopes. A kernel is used at every
      place, and `unbroadcast` adds up those.
    task: Finish `Conv.forward`. Reshape `images` to a row each, `pick` the `windows` for `self.size`, and apply `self.linear`.
    question:
      ask: How many parameters has a `Conv` with 16 kernels of size 3, counting the biases?
      typed: true
      choices:
        - {answer: "160", right: true, why: "Each kernel has 9 weights and a bias, however large the image is."}
        - {answer: "144", why: Those are the weights. Each kernel has a bias too.}
        - {answer: "5760", why: That gives each of the 36 places its own weights. All the places share them.}
    hints:
      - There is one line for each of the last three rows of the table.
      - "`images.reshape(n, -1)` gives the rows. `windows(height, width, self.size)` says where to pick from each."
      - The patches are `pick(pixels, np.s_[:, where])`. Return what `self.linear` makes of them.
    checks:
      - title: The maps and their slopes are right
        setup: |
          conv = Conv(len(kernel), 1, np.random.default_rng(0))
          conv.linear.weights.data = 1.0 * kernel.reshape(-1, 1)
          conv.linear.bias.data = np.array([0.5])
          X = Tensor(images)
        value: |
          maps = conv(X)  # conv has this one kernel, and a bias of 0.5
          maps.backward()
          {"maps": maps.data, "X.grad": X.grad, "kernel.grad": conv.linear.weights.grad}
        examples: [{}, {kernel: "rng.integers(-2, 3, (3, 3))"}]
        given:
          images: rng.integers(0, 5, (2, 3, 4))
          kernel: rng.permutation([-1, 0, 1, 2]).reshape(2, 2)
        trials: 3

  - title: Pooling
    text: |
      It matters that a stroke is near the top left. Its exact pixel matters less. **Pooling** shrinks each map, by
      taking the mean of each 2 by 2 block:

      ```text
      1  3  0  0
      5  7  0  4     ->     4  1
      ```

      A reshape can gather the blocks. It splits an axis of 6 rows into two axes: 3 pairs, and 2 rows in each pair.
      Do that to the columns too:

      ```text
      maps                   (50, 6, 6, 16)
      reshaped               (50, 3, 2, 3, 2, 16)
      mean over both 2s      (50, 3, 3, 16)
      ```

      `.mean` takes several axes at once, as in `axis=(0, 1)`. Use `//` to halve a length, since a shape needs integers.
    task: Finish `pool`, with the tensor's own `reshape` and `mean`. The numbers of rows and columns are even, but may differ.
    hints:
      - The new shape has six numbers. The first and the last stay as they were.
      - "`rows` becomes `rows // 2, 2`, in that order. `columns` is split in the same way."
      - Counting from 0, the two axes of length 2 are axes 2 and 4. Take the mean over both.
    checks:
      - title: Each block becomes its mean
        setup: M = Tensor(maps)
        value: |
          out = pool(M)
          out.backward()
          {"out": out.data, "M.grad": M.grad}
        examples:
          - {maps: "np.array([[1, 3, 0, 0], [5, 7, 0, 4]]).reshape(1, 2, 4, 1)"}
          - {maps: "rng.integers(0, 9, (1, 6, 2, 1))"}
        given:
          maps: rng.integers(0, 9, (2, 2, 4, 2))
        trials: 3

  - title: A convolutional network
    text: |
      Now join the parts. The kernels find strokes, pooling notes roughly where they are, and a last linear layer
      weighs that evidence for each digit:

      ```text
      images                     (50, 8, 8)
      self.conv, then relu       (50, 6, 6, 16)
      pool                       (50, 3, 3, 16)
      one flat row each          (50, 144)
      self.output                (50, 10)
      ```

      A batch is not always 50. Reshape to `len(images)` rows, and give -1 as their length, which means whatever fits.

      This network has 1,610 parameters. The MLP in lesson 19 had 4,810, and does no better. We built in something
      true about images, so there is less left to learn.

      Networks for photographs stack dozens of such layers. Each reads the maps of the one before, so strokes add up
      to shapes, and shapes to things.
    task: Finish `ConvNet.forward`, as in the table. Then run `python convolution.py`, which trains it and saves it.
    hints:
      - Go down the table. `relu` comes before `pool`.
      - A tensor's `.reshape(len(images), -1)` gives one flat row for each image.
      - Keep `pool(relu(self.conv(images)))`. Reshape it, and return what `self.output` makes of that.
    checks:
      - title: The scores and their slopes are right
        setup: |
          model = ConvNet(2, np.random.default_rng(0))
          for name, tensor in model.named_parameters().items():
              tensor.data = np.random.default_rng(list(name.encode())).uniform(-1, 1, tensor.shape).round(4)
          model.conv.linear.weights.data -= model.conv.linear.weights.data.mean(axis=0)
        value: |
          scores = model.forward(images)  # 2 kernels, with fixed weights
          scores.backward()
          {"scores": scores.data, "kernels.grad": model.conv.linear.weights.grad}
        given: {images: "rng.random((2, 8, 8)).round(2)"}
        trials: 2

  - title: What it gets wrong
    text: |
      Accuracy is one number, and it hides a lot. Always **look** at the mistakes. The most telling are those that
      the network was sure of. Its **confidence** is its highest probability:

      ```text
      row    probs             guess    label    confidence
       0     0.6  0.3  0.1       0        1         0.6      wrong
       1     0.1  0.8  0.1       1        1         0.8
       2     0.0  0.1  0.9       2        0         0.9      wrong
      ```

      Here the answer is `[2, 0]`. Two numpy functions help. `np.flatnonzero` gives the positions where an array is
      `True`. `np.argsort` gives the positions that would sort an array, smallest first. For largest first,
      sort minus the array: `np.argsort(-a)`.

      The plot trains your network for a moment, and shows the 8 mistakes that it was surest of. Would you have read
      them correctly? `python convolution.py` trains for longer, and shows the few that are left.
    task: Finish `misread`. Return the numbers of the wrong rows, most confident first. Then browse the mistakes with the slider.
    hints:
      - First find the wrong rows. Then find their confidences, and put the rows in that order.
      - The wrong rows are `np.flatnonzero(probs.argmax(axis=1) != labels)`. Sorting minus the confidence puts the largest first.
      - Let `confidence` be the largest of each row of `probs[wrong]`. Then `np.argsort(-confidence)` gives positions in `wrong`. Index `wrong` with them.
    plot:
      title: The 8 mistakes it was surest of
      setup: |
        _, _, images, labels = digits()
        probs = softmax(trained(150)(images)).data
      slider: {name: mistake, values: "np.arange(1, 9)"}
      image: |
        wrong = misread(probs, labels)
        images[wrong[(mistake - 1) % len(wrong)]]
      text: |
        wrong = misread(probs, labels)
        row = wrong[(mistake - 1) % len(wrong)]
        f"Labelled {labels[row]}, read as {probs[row].argmax()}, {probs[row].max():.0%} sure. {len(wrong)} of {len(labels)} are wrong in all."
    checks:
      - title: The wrong rows come most confident first
        value: misread(probs, labels)
        expect: [2, 0]
        examples:
          - {probs: "np.array([[0.6, 0.3, 0.1], [0.1, 0.8, 0.1], [0.0, 0.1, 0.9]])", labels: "np.array([1, 1, 0])"}
          - {probs: "np.array([[0.5, 0.0, 0.5]]) + [0.1, 0, -0.1]", labels: "np.array([0])"}
          - {probs: "np.array([[0.5, 0.45, 0.05], [0.2, 0.6, 0.2], [0.0, 0.45, 0.55]])", labels: "np.array([2, 0, 1])"}
        given:
          probs: rng.permuted(rng.permutation([[5, 3, 2], [6, 4, 0], [7, 2, 1], [8, 1, 1], [9, 1, 0]]), axis=1) / 10
          labels: rng.integers(0, 3, 5)
        trials: 5

mistakes:
  - replace: "column + size] * kernel"
    with: "column + size] @ kernel"
    say: Each patch meets the kernel in a matrix product. Multiply entry by entry, with `*`.
  - replace: (height - size + 1, width - size + 1)
    with: (height - size, width - size)
    say: The last row and column of places are missing. The kernel fits in `height - size + 1` rows.
  - replace: "c : c + size].ravel()"
    with: "c : c + size]"
    say: Each patch is still a square. Lay it out flat, with `.ravel()`.
  - replace: "c : c + size].ravel()"
    with: "c : c + size].ravel() * 1.0"
    say: The numbers are right, but they are floats, which cannot be an index. Make the array with `dtype=int`.
  - replace: pick(pixels, np.s_[:, windows(height, width, self.size)])
    with: Tensor(pixels.data[:, windows(height, width, self.size)])
    say: The maps are right, but no slope gets back to the images. Use `pick`, since `.data` breaks the graph.
  - replace: rows // 2, 2, columns // 2, 2
    with: 2, rows // 2, 2, columns // 2
    and: [{replace: "axis=(2, 4)", with: "axis=(1, 3)"}]
    say: Pixels from far apart are averaged. Split each axis into the pairs first and the 2 second.
  - replace: pool(relu(self.conv(images)))
    with: relu(pool(self.conv(images)))
    say: The maps are pooled before the bend, so opposite edges cancel. Apply `relu` first.
  - replace: pool(relu(self.conv(images)))
    with: pool(self.conv(images))
    say: The network has no bend. Apply `relu` to the maps before you pool them.
  - replace: maps.reshape(len(images), -1)
    with: maps.reshape(50, 144)
    say: The reshape fits only a batch of 50 images, with 16 kernels. Use `len(images)` for the number of rows, and -1 for their length.
  - replace: maps.reshape(len(images), -1)
    with: maps.reshape(50, -1)
    say: The reshape always makes 50 rows, but a batch can have any size. Use `len(images)`.
  - replace: maps.reshape(len(images), -1)
    with: maps.reshape(len(images), 144)
    say: A row of 144 fits only a network with 16 kernels. Give -1 as its length, which means whatever fits.
  - replace: np.argsort(-confidence)
    with: np.argsort(confidence)
    say: The least confident mistake comes first. Turn the order round.
  - replace: wrong[np.argsort(-confidence)]
    with: np.argsort(-confidence)
    say: Those are positions in the list of wrong rows. Use them to index that list, to get the rows' own numbers.

also_right:
  - {replace: out = np.zeros(, with: out = np.ones(}
  - replace: blocks.mean(axis=(2, 4))
    with: blocks.sum(axis=4).sum(axis=2) / 4
    and:
      - {replace: "wrong[np.argsort(-confidence)]", with: "sorted(wrong.tolist(), key=lambda row: max(probs[row]), reverse=True)"}
  - replace: "np.array([[numbers[r : r + size, c : c + size].ravel() for c in range(columns)] for r in range(rows)])"
    with: numbers[:rows, :columns, None] + numbers[:size, :size].ravel()
    and:
      - {replace: "pick(pixels, np.s_[:, windows(height, width, self.size)])", with: "pick(images, (slice(None), *divmod(windows(height, width, self.size), width)))"}
