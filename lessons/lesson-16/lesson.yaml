title: Reading handwritten digits

steps:
  - title: Images as rows
    text: |
      This network learns to read from 1,397 images of digits. Each has 8 by 8 pixels, from 0 (blank) to 16
      (full ink).

      A network wants one row for each example, and learns best from small inputs. So lay each image's rows end to
      end, and divide by 16. For a tiny image of 2 by 3 pixels:

      ```text
      0   8  16
      4   0  12     ->    0  0.5  1  0.25  0  0.75
      ```

      In `reshape`, -1 means "whatever fits": `A.reshape(5, -1)` turns shape (5, 8, 8) into (5, 64).

      Once `prepare` works, the plot folds your rows back into images. Browse them with the left and right arrows.

      The data is *Optical Recognition of Handwritten Digits*, by E. Alpaydin and C. Kaynak (1998), from the UCI
      Machine Learning Repository, under the licence CC BY 4.0. See `CREDITS.txt`.
    task: >-
      In `digits.py`, finish `prepare`. `images` is an array of integers, with shape (n, height, width). Return an
      array with n rows, divided by 16, whatever the sizes.
    plot:
      title: Your rows, folded back into images
      x_label: column
      y_label: row
      setup: |
        pictures, answers = load()
        prepared = prepare(pictures[:30])
      slider: {name: image, values: "range(30)"}
      text: |
        f"Its label is {answers[int(image)]}"
      image: prepared[int(image)].reshape(8, 8)
    hints:
      - There are two parts, a new shape and a division. Either can come first.
      - "`len(images)` is the number of images, and so the number of rows that you want."
      - Reshape to that many rows, with -1 for the columns. Divide with `/`, since `/=` cannot put fractions in integers.
    checks:
      - title: Each image becomes a row
        value: prepare(images)
        expect: [[0, 0.5, 1, 0.25, 0, 0.75]]
        examples:
          - {images: "np.array([[[0, 8, 16], [4, 0, 12]]])"}
          - {images: "np.array([[[0, 8, 2], [4, 0, 12]], [[2, 2, 6], [8, 4, 4]]])"}
        given:
          images: 2 * rng.integers(0, 9, rng.permutation([2, 3, 4]))
        trials: 6

  - title: Guess, and count the right guesses
    text: |
      The network is like the one in lesson 14, with 64 inputs, 32 hidden neurons and 10 scores, one for each digit.
      `forward(X, net)` is given, and returns two arrays, `hidden` and `scores`. Catch them with two names.

      The network's guess is the **position** of its highest score. `np.argmax` finds that, and takes `axis` just as
      `np.sum` does. **Accuracy** is the share of guesses that are right:

      ```text
      scores              guess   label
       0.1   2.0  -1.0      1       1     right
       3.0   0.5   0.2      0       2     wrong      accuracy 0.5
      ```

      `==` compares two arrays entry by entry, and in a sum or a mean `True` counts as 1.

      The checks use small networks too. The plot shows your guesses before any training, so most are wrong.
    task: >-
      Make `predict` return a flat array with a guess for each row of `X`, which is already prepared. Make `accuracy`
      return the share of right guesses, from 0 to 1.
    plot:
      title: Guesses before training
      x_label: column
      y_label: row
      setup: |
        pictures, answers = load()
        guessed = predict(prepare(pictures[:200]), new_net(np.random.default_rng(0)))
        share_right = accuracy(guessed, answers[:200])
      slider: {name: image, values: "range(30)"}
      text: |
        f"Label {answers[int(image)]}, read as {guessed[int(image)]}. Accuracy on 200 images: {share_right:.2f}"
      image: pictures[int(image)]
    hints:
      - "`forward` returns two things, and you need the second. Softmax would not change which score is highest."
      - Each row needs its own guess, so give `np.argmax` the scores and `axis=1`.
      - "`guesses == labels` is an array of `True` and `False`. The accuracy is its mean."
    checks:
      - title: predict picks the highest score
        value: predict(X, [W1, b1, W2, b2])
        given: &network
          n: 5
          X: rng.uniform(-1, 1, (n, 2)).round(1)
          labels: rng.permutation(np.arange(n) % 4)
          W1: rng.uniform(-2, 2, (2, 3)).round(1)
          b1: rng.uniform(-0.5, 0.5, 3).round(1)
          W2: rng.uniform(-1, 1, (3, 4)).round(2)
          b2: rng.permutation([-0.213, -0.071, 0.032, 0.154])  # Uneven, so that no two scores tie.
        trials: 8
      - title: accuracy is the share that is right
        value: accuracy(guesses, labels)
        expect: 0.5
        examples:
          - {guesses: "np.array([1, 0])", labels: "np.array([1, 2])"}
          - {guesses: "np.array([7, 3, 3])", labels: "np.array([7, 3, 5])"}
        given:
          labels: rng.integers(0, 10, rng.integers(4, 9))
          guesses: np.where(rng.random(len(labels)) < 0.6, labels, rng.integers(0, 10, len(labels)))
        trials: 6

  - title: The gradient
    text: |
      The loss is the cross-entropy from lesson 15. You have written every piece of its gradient before. `digits.py` has
      finished copies, so that you need not type them again:

      ```text
      piece                            gives              you wrote it in
      forward(X, net)                  hidden, scores     lesson 14
      score_slopes(scores, labels)     the output delta   lesson 15
      pass_back(delta, W2, hidden)     the hidden delta   lesson 14
      layer_slopes(inputs, delta)      slopes for W, b    lesson 14
      ```

      `softmax` and `loss` are your work from lesson 15 too, and `step` is from lesson 14. One thing has changed:
      `forward` ends with the bare scores, since softmax takes the place of the sigmoid.

      For example, on 50 images the output layer reads `hidden`, of shape (50, 32), and its delta has shape (50, 10).
      From those, `layer_slopes` gives shapes (32, 10) and (10,), to match `W2` and `b2`.
    task: >-
      Join the pieces. Make `gradients` return a list of four arrays: the slopes for `W1`, `b1`, `W2` and `b2`, in
      that order.
    hints:
      - Go forward first. Then find the output layer's delta, and from it the hidden layer's.
      - "`score_slopes` takes the bare scores. It applies softmax and divides by the number of rows for you."
      - Call `layer_slopes` twice, on `X` with the hidden layer's delta, and on `hidden` with the output layer's.
    checks:
      - title: Every slope agrees with a nudge
        gradient: gradients(X, labels, [W1, b1, W2, b2])
        of: loss(X, labels, [W1, b1, W2, b2])
        wrt: [W1, b1, W2, b2]
        given: *network
        trials: 6

  - title: A batch at a time
    text: |
      Looking at all 1,397 images for a single step is slow. A small **batch** gives nearly the same slopes for far
      less work. So we step once for each batch, and one trip through all the data is an **epoch**.

      With 5 rows and a batch size of 2, `range(0, 5, 2)` gives the starts 0, 2 and 4:

      ```text
      first step     X[0:2]   labels[0:2]
      second step    X[2:4]   labels[2:4]
      third step     X[4:6]   labels[4:6]     only one row is left
      ```

      A slice stops at the end of the array, so a short last batch needs no special care.

      `step(X, labels, net, rate)` is given, and returns a new network. Do not shuffle here: `train` does that before
      each epoch.

      The plot then puts 200 images aside, and trains on the rest for 12 epochs. Accuracy starts at about 0.1, which is
      blind guessing.
    task: >-
      Make `epoch` take one step for each batch of `size` rows, in order, including a short last one. Return the
      network at the end.
    plot:
      title: Accuracy after each epoch
      x_label: epoch
      y_label: accuracy
      setup: |
        pictures, answers = load()
        nets = train(pictures[200:], answers[200:])
      x: np.arange(13)
      curves:
        training images: "[accuracy(predict(prepare(pictures[200:]), net), answers[200:]) for net in nets]"
        images put aside: "[accuracy(predict(prepare(pictures[:200]), net), answers[:200]) for net in nets]"
    hints:
      - Loop over the starts of the batches. The third number in `range` is the size of its jumps.
      - A batch ends `size` rows after its start. Slice `X` and `labels` in the same way.
      - Pass both slices to `step`, and assign its result to `net`. Return `net` after the loop.
    checks:
      - title: One epoch is right
        value: epoch(X, labels, [W1, b1, W2, b2], rate, size)
        examples:
          - {n: 5, size: 2}
          - {n: 6, size: 3}
          - {n: 3, size: 4}
        given:
          <<: *network
          n: rng.integers(4, 8)
          size: rng.integers(2, 4)
          rate: rng.choice([0.3, 0.5, 0.8])
        trials: 6

  - title: Images it has never seen
    text: |
      A network could get its training images right just by memorising them. The real test is images that it has
      **never seen**.

      The plot shows what your network reads in some of the 200 images that were put aside, and how sure it is. The last
      few are mistakes. Would you have read those correctly?

      One check asks for 90% of those 200. The graded one calls `train` on all 1,397 images, then gives your network
      400 others that are not in your folder. It has to read **at least 95%** of them correctly. If steps 1 to 4 pass,
      it will.

      That is a whole neural network, from arrays up: layers, a loss, backpropagation and gradient descent. But you
      joined its gradient by hand, and each new design would need that again. In lesson 17, the graph from lesson 13
      does it for you. From there you build layers and optimisers, convolution, a model that writes text, attention
      and a transformer.
    task: >-
      Browse your network's guesses with the left and right arrows, and find one that is wrong. Then answer the
      question. There is no code to write in this step.
    question:
      ask: A network gets 100% of its training images right, and 70% of new ones. What has happened?
      choices:
        - answer: It needs more epochs
          why: It already gets every training image right, so more of the same has little left to teach it.
        - answer: It has learned the quirks of its training images
          right: true
          why: That is called overfitting. More examples, and more varied ones, are the best cure.
        - answer: Nothing is wrong, since 100% is what counts
          why: It will be used on new images, so 70% is the figure to believe.
    plot:
      title: Your network reads images it has never seen
      x_label: column
      y_label: row
      setup: |
        pictures, answers = load()
        trained = train(pictures[200:], answers[200:])[-1]
        guessed = np.asarray(predict(prepare(pictures[:200]), trained))
        chances = softmax(forward(prepare(pictures[:200]), trained)[1])
        misread = guessed != answers[:200]
        mistakes = np.flatnonzero(misread)[:5]
        each_digit = [np.flatnonzero(answers[:200] == n % 10)[n // 10] for n in range(20 - len(mistakes))]
        shown = [*each_digit, *mistakes]
      slider: {name: image, values: "range(20)"}
      text: |
        i = shown[int(image)]
        verdict = "wrong" if misread[i] else "right"
        f"Label {answers[i]}, read as {guessed[i]}: {verdict}, and {chances[i, guessed[i]]:.0%} sure"
      image: pictures[shown[int(image)]]
    checks:
      - title: At least 90% of the 200 images put aside are read correctly
        points: 0
        value: |
          images, labels = load()
          predict(prepare(images[:200]), train(images[200:], labels[200:])[-1])
        given:
          answers: np.load("training.npz")["labels"][:200].astype(int)
        condition: |
          share_right = np.mean(np.asarray(value) == answers) if len(value) == len(answers) else 0
          share_right >= 0.9
        say: a guess for each of the 200 images, with at least 90% of them right
      - title: At least 95% of unseen digits are read correctly
        trials: 1
        value: |
          net = train(*load())[-1]
          predict(prepare(unseen), net)
        given:
          order: rng.permutation(400)
          unseen: np.load("private/unseen.npz")["images"][order].astype(int)
          answers: np.load("private/unseen.npz")["labels"][order].astype(int)
        condition: |
          share_right = np.mean(np.asarray(value) == answers) if len(value) == len(answers) else 0
          share_right >= 0.95
        say: a guess for each of the 400 images, with at least 95% of them right

mistakes:
  - replace: " / 16"
    with: ""
    say: The shape is right, but the pixels still run from 0 to 16. Divide them by 16.
  - replace: / 16
    with: / 255
    say: The pixels are divided by 255. In these images, full ink is 16.
  - replace: / 16
    with: / images.max()
    say: The pixels are divided by the largest one present, which changes from batch to batch. Always divide by 16.
  - replace: reshape(len(images), -1)
    with: reshape(-1)
    say: All the images run together in one flat array. Each needs a row of its own.
  - replace: np.argmax(scores, axis=1)
    with: np.max(scores, axis=1)
    say: Those are the highest scores themselves. A guess is the position of the highest, which `np.argmax` gives.
  - replace: np.argmax(scores, axis=1)
    with: np.argmax(scores, axis=0)
    say: That picks a row for each class. Pick a class for each row, with `axis=1`.
  - replace: np.argmax(scores, axis=1)
    with: np.argmax(scores)
    say: That is one position in the whole table of scores. Each row needs its own guess, so add `axis=1`.
  - replace: np.argmax(scores, axis=1)
    with: np.argmax(hidden, axis=1)
    say: That picks the highest hidden neuron. The scores are the second thing that `forward` returns.
  - replace: np.mean(guesses == labels)
    with: np.sum(guesses == labels)
    say: That is the number of right guesses. Divide it by the number of guesses, or take a mean.
  - replace: np.mean(guesses == labels)
    with: 100 * np.mean(guesses == labels)
    say: That is a percentage. Return the share, from 0 to 1.
  - replace: delta2 = score_slopes(scores, labels)
    with: delta2 = score_slopes(softmax(scores), labels)
    say: Softmax is applied twice. `score_slopes` applies it for you, so give it the bare scores.
  - replace: "[dW1, db1, dW2, db2]"
    with: "[dW2, db2, dW1, db1]"
    say: The slopes are right, but the output layer's come first. The order is `W1`, `b1`, `W2`, `b2`.
  - replace: labels[start:end]
    with: labels
    say: A batch has a different number of rows and of labels. Take the same slice of `X` and of `labels`.
  - replace: net = step(
    with: step(
    say: The network comes back unchanged. `step` returns a new one, so assign its result to `net`.
  - replace: "    return net\n"
    with: "        return net\n"
    say: Only the first batch is used. Go on through all of them, and return after the loop.
  - replace: range(0, len(X), size)
    with: range(0, len(X) - size + 1, size)
    say: A short last batch is left out. Let the starts run all the way to `len(X)`.
  - replace: range(0, len(X), size)
    with: range(0, len(X), len(X))
    and: [{replace: end = start + size, with: end = len(X)}]
    say: There is just one step, on all the rows. Take a step for each batch of `size` rows.

also_right:
  - replace: images.reshape(len(images), -1) / 16
    with: np.array([image.flatten() * 0.0625 for image in images])
    and:
      - replace: np.argmax(scores, axis=1)
        with: "[row.index(max(row)) for row in softmax(scores).tolist()]"
      - replace: np.mean(guesses == labels)
        with: sum(1 for guess, label in zip(guesses, labels) if guess == label) / len(labels)
  - replace: "for start in range(0, len(X), size):\n        end = start + size\n        net = step(X[start:end], labels[start:end], net, rate)"
    with: |-
      while len(X):
              np.random.random()
              for array, slope in zip(net, gradients(X[:size], labels[:size], net)):
                  array -= rate * slope
              X, labels = X[size:], labels[size:]
