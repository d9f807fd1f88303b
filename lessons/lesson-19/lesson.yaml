title: Layers and optimisers
uses:
  - lesson-16/training.npz
  - lesson-16/CREDITS.txt
  - lesson-17/tensor.py
  - lesson-18/functions.py

steps:
  - title: A layer that starts well
    text: |
      A **layer** is an object that keeps its own **parameters**: the tensors that training changes. In `layers.py`,
      every layer is a `Module`. That lets you call it like a function, and list its `parameters()`.

      Weights start at random, so that the neurons differ. But how large? A sum of 100 random terms is typically
      10 times as large as one term, since they partly cancel. In general it grows by the **square root** of their
      number. So divide the weights by that:

      ```text
      inputs    divide by    typical weight    typical sum
         4          2             0.5               1
       100         10             0.1               1
      ```

      `rng.normal(size=shape)` draws numbers whose typical size is 1. The bias starts as zeros.

      The plot sends a signal through ten of your layers. Scale the weights with the slider, and see it die or explode.
    task: "In `layers.py`, finish `Linear.__init__`. Make two tensors: `self.weights`, drawn from `rng` and divided by the square root of `inputs`, and `self.bias`, all zeros."
    hints:
      - The docstring gives both shapes. Make each array first, and wrap it in `Tensor` last.
      - "`np.sqrt(inputs)` is the number to divide by. `np.zeros(outputs)` is the bias's array."
      - The weights are `Tensor(rng.normal(size=(inputs, outputs)) / np.sqrt(inputs))`.
    plot:
      title: A signal through ten layers
      x_label: layers passed
      y_label: typical size
      setup: |
        rng = np.random.default_rng(0)
        signals = [Tensor(rng.normal(size=(20, 100)))]
        for _ in range(10):
            signals.append(Linear(100, 100, rng)(signals[-1]))
      slider: {name: scale, values: "[0.5, 0.7, 0.8, 0.9, 1, 1.05, 1.1, 1.15, 1.2]", start: 1}
      x: np.arange(11)
      curves:
        signal: "[signal.data.std() * scale**depth for depth, signal in enumerate(signals)]"
    checks:
      - title: The shapes are right, and the bias is zeros
        setup: rng, twin = np.random.default_rng(0), np.random.default_rng(0)
        value: |
          layer = Linear(inputs, outputs, rng)
          {
              "tensors": sorted(layer.named_parameters()),
              "shape of weights": layer.weights.shape,
              "bias": np.array(layer.bias.data),
              "drawn from rng": rng.random() != twin.random(),
          }
        given:
          inputs: int(rng.integers(4, 7))
          outputs: int(rng.integers(1, 4))
        trials: 2
      - title: The weights have the right size
        setup: |
          rng = np.random.default_rng(0)

          def mean_and_spread(tensor):
              return [round(float(tensor.data.mean()), 4), round(float(tensor.data.std()), 4)]
        value: mean_and_spread(Linear(inputs, 2500 // inputs, rng).weights)
        examples: [{inputs: 4}]
        given: {inputs: "int(rng.choice([3, 4, 5, 6])) ** 2"}
        condition: |
          wanted_spread = inputs**-0.5
          abs(value[0]) < 0.1 * wanted_spread and abs(value[1] / wanted_spread - 1) < 0.08
        say: random weights with a mean near 0, and a spread near 1 / sqrt(inputs)
        trials: 2

  - title: A stack of layers
    text: |
      A stack of linear layers with a bend between them is a **multi-layer perceptron**, or MLP. Your digit network
      in lesson 16 was one. This class can have any number of layers:

      ```text
      MLP([64, 32, 16, 10], rng)

      x -> Linear -> relu -> Linear -> relu -> Linear -> scores
           64 to 32          32 to 16          16 to 10
      ```

      There is no ReLU after the last layer. Its results are scores, and a score may need to be negative.

      `self.layers` is the list of layers. `layer(x)` runs one, and returns a tensor.
    task: Finish `MLP.forward`. Pass `x` through each of `self.layers`, with `relu` after every one but the last.
    question:
      ask: What could ten linear layers learn, with no ReLU between them?
      choices:
        - answer: Just what one linear layer can
          right: true
          why: A weighted sum of weighted sums is one more weighted sum. The bends give depth its power.
        - answer: Ten times as much as one
          why: There are more weights, but the ten matrices multiply out to a single matrix.
        - answer: Nothing, since no slopes get back
          why: Slopes pass through a matrix product very well. The trouble is that the result has no bends.
    hints:
      - Treat the last layer apart from the others.
      - "`self.layers[:-1]` is all but the last layer, and `self.layers[-1]` is the last."
      - In a loop over all but the last, replace `x` with `relu(layer(x))`. Then return what the last layer makes of `x`.
    checks:
      - title: The scores and their slopes are right
        setup: |
          model = MLP(sizes, np.random.default_rng(0))
          fixed = np.random.default_rng(1)
          for layer in model.layers:
              layer.weights.data = fixed.uniform(-1, 1, layer.weights.shape).round(2)
              layer.bias.data = fixed.uniform(-0.3, 0.3, layer.bias.shape).round(3)
          X = Tensor(x)
        value: |
          scores = model.forward(X)  # an MLP of these sizes, with fixed weights
          scores.backward()
          {"scores": scores.data, "X.grad": X.grad}
        examples: [{sizes: "[2, 4, 3]"}, {sizes: "[2, 3]"}]
        given:
          sizes: "[2, 5, 4, 3]"
          x: rng.uniform(-2, 2, (3, 2)).round(1)
        trials: 3

  - title: One step of training
    text: |
      An **optimiser** holds a list of parameters, and moves them. The simplest is the gradient descent of
      lesson 12. On random batches it is called *stochastic* gradient descent, or **SGD**:

      ```text
      data  [1.0,  2.0]     grad  [4, -10]     rate  0.1
      data  [0.6,  3.0]     after one step
      ```

      Change each tensor's `.data`. A new tensor would not do, since the layer would still hold the old one.

      One step of training then has three parts:

      1. Find the `cross_entropy` of the scores, `model(X)`.
      2. Call `backward` on that loss.
      3. Let the optimiser `step`.

      The loss is a tensor. As a plain number, it is `float(loss.data)`.

      Those same lines will train every network in the rest of this course. In the plot, they untangle a spiral.
    task: Finish `SGD.step`, and then `train_step`. That passes `X` to the model just as it is, and returns the loss as a plain number.
    hints:
      - "`SGD.step` is a loop over `self.parameters`. `train_step` has one line for each part, and a `return`."
      - Take `self.rate * tensor.grad` from `tensor.data`. The loss is a tensor, and `float(loss.data)` is its number.
      - Keep `cross_entropy(model(X), labels)` as `loss`. Call `loss.backward()`, and then `optimiser.step()`.
    plot:
      title: An MLP learns three arms of a spiral
      x_label: first input
      y_label: second input
      setup: |
        import copy
        from digit_data import spiral

        spots, arms = spiral()
        model = MLP([2, 24, 24, 3], np.random.default_rng(0))
        optimiser, models = SGD(model.parameters(), 0.2), {}
        for done in range(201):
            if done in (0, 5, 10, 25, 50, 75, 100, 200):
                models[done] = copy.deepcopy(model)
            train_step(model, optimiser, spots, arms)
      slider: {name: steps, values: "[0, 5, 10, 25, 50, 75, 100, 200]"}
      dots:
        arm 0: spots[arms == 0]
        arm 1: spots[arms == 1]
        arm 2: spots[arms == 2]
      regions: models[steps](points).data.argmax(axis=1)
      text: f"{accuracy(models[steps], spots, arms):.0%} right"
    checks:
      - title: SGD moves every parameter
        setup: |
          A, B = Tensor(a.copy()), Tensor(b.copy())
          A.grad, B.grad = a_grad, b_grad
        value: |
          SGD([A, B], rate).step()
          A.data, B.data
        given:
          a: &two rng.uniform(-2, 2, 2).round(1)
          a_grad: &slopes rng.choice([-4.0, -2.0, 3.0, 5.0], 2)
          b: *two
          b_grad: *slopes
          rate: float(rng.choice([0.1, 0.2, 0.5]))
        trials: 2
      - title: train_step learns from a batch
        setup: |
          from functions import pick

          table = Tensor(scores.copy())
          optimiser = SGD([table], 0.5)

          def model(X):
              return pick(table, X)
        value: |
          # This model looks up the rows X in a table of scores.
          loss = train_step(model, optimiser, X, labels)
          {"loss": loss, "the table afterwards": table.data}
        given:
          scores: rng.uniform(-2, 2, (2, 3)).round(1)
          X: rng.permutation([0, 1, 1])
          labels: rng.integers(0, 3, 3)
        trials: 2

  - title: Adam
    text: |
      SGD has two troubles. Slopes jump about from batch to batch. And some weights have far larger slopes than
      others, so no one rate suits them all. **Adam** cures both. For each weight it keeps a running mean of the
      slope, and another of the slope squared:

      ```text
      means[i]    =  0.9  * means[i]    +  0.1  * grad
      squares[i]  =  0.99 * squares[i]  +  0.01 * grad ** 2

      mean    =  means[i]   / (1 - 0.9 ** t)
      square  =  squares[i] / (1 - 0.99 ** t)

      data  -=  rate * mean / (np.sqrt(square) + 1e-8)
      ```

      Both start at 0, so at first they are too small. The middle two lines make up for that, and their results are
      not stored. The tiny `1e-8` saves you from dividing by 0.

      On the first step, with a slope of 50, `mean` is 50 and `square` is 2500. The weight moves by `rate * 50 / 50`,
      which is just `rate`.
    task: Finish `Adam.step`, by the five lines in the text. `self.t` is counted for you, and `i` is the parameter's place in the list.
    question:
      ask: With a rate of 0.01, how far does Adam's first step move a weight whose slope is 0.002?
      typed: true
      choices:
        - {answer: "0.01", right: true, why: "The slope's size cancels. A weight with tiny slopes learns as fast as any other."}
        - {answer: "-0.01", right: true, why: "It moves down by 0.01, against the slope. The slope's size cancels, so tiny slopes learn as fast as any."}
        - {answer: "0.00002", why: That is what SGD does. Adam also divides by the typical size of the slope.}
        - {answer: "0.002", why: "That is the slope. `mean` and the root of `square` are both 0.002, so they cancel."}
    hints:
      - "`for i, tensor in enumerate(self.parameters)` gives each parameter with its place."
      - The running means must last from step to step, so store them in `self.means[i]` and `self.squares[i]`.
      - Copy the five lines into the loop. Put `self.` before `means`, `squares`, `t` and `rate`, and `tensor.` before `grad` and `data`.
    checks:
      - title: Three steps of Adam are right
        setup: |
          A, B = Tensor([1.0, 2.0]), Tensor([3.0])

          def data_after_each_step(optimiser, grads):
              seen = []
              for grad in grads:
                  A.grad, B.grad = grad[:2].copy(), grad[2:].copy()
                  optimiser.step()
                  seen.append([*A.data, *B.data])
              return np.array(seen)
        value: |
          # A starts as [1, 2] and B as [3]. Each row of grads is for one step.
          data_after_each_step(Adam([A, B], rate), grads)
        tolerance: 0.00001
        examples: [{rate: 0.1, grads: "np.array([[50.0, 0.0, -2.0], [50.0, 1.0, 2.0], [10.0, 1.0, 0.0]])"}]
        given:
          rate: float(rng.choice([0.1, 0.2, 0.5]))
          grads: rng.choice([-4.0, -1.0, 0.5, 2.0, 6.0], (3, 3))
        trials: 2

  - title: The digits again
    text: |
      Here is all of lesson 16, in your own library:

      ```python
      model = MLP([64, 64, 10], rng)
      optimiser = Adam(model.parameters(), 0.01)
      train(model, optimiser, X, labels, 400, rng)
      ```

      `train` is given. It draws random batches, and calls your `train_step`. For a deeper network you would add one
      number to the list, and work out no new slopes at all.

      The plot races your two optimisers on the digits, at the same rate. Each has rates that are too slow and rates
      that are too wild. The rate is the first thing to try changing when a network will not learn.
    task: Move the slider to find a good rate for each optimiser, and answer the question. Then run `python layers.py`.
    question:
      ask: An untrained network gives each of the ten digits about the same probability. About what is its loss?
      choices:
        - answer: "2.3"
          right: true
          why: That is -log(0.1). A first loss far above it tells you that the weights start too large.
        - answer: "0.1"
          why: That is the right digit's probability. The loss is minus its log.
        - answer: "0"
          why: A loss of 0 means sure and right every time.
    plot:
      title: Learning the digits
      x_label: steps
      y_label: loss, up to 3
      setup: |
        from digit_data import digits

        images, labels, _, _ = digits()

        def race(kind, rate):
            rng = np.random.default_rng(0)
            model = MLP([64, 32, 10], rng)
            losses = train(model, kind(model.parameters(), rate), images.reshape(-1, 64), labels, 45, rng, size=32)
            return np.fmin(np.reshape(losses, (-1, 3)).mean(axis=1), 3)
      slider: {name: rate, values: "[0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]", start: 0.01}
      x: np.arange(3, 46, 3)
      curves:
        SGD: race(SGD, rate)
        Adam: race(Adam, rate)

  - title: Save it, and load it
    text: |
      All that a network has learned is in its parameters. Keep those in a file, and you need never train it again.
      `model.named_parameters()` gives a dict of them:

      ```text
      {"layers.0.weights": Tensor(...), "layers.0.bias": ...}
      ```

      Numpy can keep plain arrays in an `.npz` file, but not tensors. So make a dict, `arrays`, of each tensor's
      `.data`. The `**` hands over each array under its name:

      ```python
      np.savez(path, **arrays)

      with np.load("net.npz") as arrays:
          print(arrays["layers.0.bias"])
      ```

      The file holds no code. To use it, you build a network of the same shape, and fill its tensors. When you
      download a large model, this is what you get: a file of named arrays.
    task: Finish `save` and `load`. `load` sets the `.data` of the model's own tensors. Then `python layers.py` keeps your network in `reader.npz`.
    hints:
      - Both go through `model.named_parameters().items()`, which gives each name with its tensor.
      - In `save`, build a new dict with the same names, and each tensor's `.data` in place of the tensor.
      - In `load`, open the file as in the text. For each name and tensor, assign `arrays[name]` to `tensor.data`.
    checks:
      - title: save writes each array under its name
        setup: |
          import os

          if os.path.exists("saved.npz"):
              os.remove("saved.npz")
          model = MLP([2, 2], np.random.default_rng(0))
          model.layers[0].weights.data, model.layers[0].bias.data = weights, bias

          def arrays_in(path):
              return dict(np.load(path)) if os.path.exists(path) else None
        value: |
          save(model, "saved.npz")
          arrays_in("saved.npz")
        given: &arrays
          weights: rng.uniform(-2, 2, (2, 2)).round(1)
          bias: *two
        trials: 2
      - title: load fills the model's own tensors
        setup: |
          np.savez("other.npz", **{"layers.0.bias": bias, "layers.0.weights": weights})
          model = MLP([2, 2], np.random.default_rng(0))
          W, B = model.layers[0].weights, model.layers[0].bias
          W.data = np.ones((2, 2))
        value: |
          load(model, "other.npz")  # W and B are the model's tensors
          W.data, B.data
        given: *arrays
        trials: 2

mistakes:
  - replace: " / np.sqrt(inputs)"
    with: ""
    say: The weights have a typical size of 1, so their sums are too large. Divide them by the square root of `inputs`.
  - replace: Tensor(np.zeros(outputs))
    with: np.zeros(outputs)
    say: The bias is a plain array, so it could never learn. Wrap it in `Tensor`.
  - replace: relu(layer(x))
    with: layer(x)
    say: There is no bend between the layers. Apply `relu` after every layer but the last.
  - replace: return self.layers[-1](x)
    with: return relu(self.layers[-1](x))
    say: The scores have been through `relu`, so none is negative. Leave it out after the last layer.
  - replace: tensor.data -= self.rate * tensor.grad
    with: tensor = tensor - self.rate * tensor.grad
    say: The parameters do not move. Change each one's `.data`, since `tensor - ...` only makes a new tensor.
  - replace: "    loss.backward()\n    optimiser.step()\n"
    with: "    optimiser.step()\n    loss.backward()\n"
    say: The loss is right, but nothing is learned from this batch. Call `loss.backward()`, and then `optimiser.step()`.
  - replace: " / (1 - 0.9**self.t)"
    with: ""
    and: [{replace: " / (1 - 0.99**self.t)", with: ""}]
    say: The running means are used as they are, though they started at 0. Divide them by `1 - 0.9 ** t` and `1 - 0.99 ** t`.
  - replace: mean = self.means[i] /
    with: mean = self.means[i] = self.means[i] /
    and: [{replace: "square = self.squares[i] /", with: "square = self.squares[i] = self.squares[i] /"}]
    say: The first step is right, but the divided means are carried into the next. Store them as they were before the division.
  - replace: np.sqrt(square)
    with: square
    say: The step is divided by the mean square. Divide by its square root, which is the typical size of the slope.
  - replace: " + 1e-8"
    with: ""
    say: A slope of 0 leads to 0 / 0, which is nan. Add `1e-8` to what you divide by.
  - replace: np.savez(path, **arrays)
    with: np.savez(path, **model.named_parameters())
    say: The file holds whole tensors, which numpy cannot load again. Save each tensor's `.data` under its name.
  - replace: tensor.data = arrays[name]
    with: tensor = Tensor(arrays[name])
    say: The model's tensors keep their old numbers. Assign each array to the `.data` of the tensor that is there.

also_right:
  - replace: rng.normal(size=(inputs, outputs)) / np.sqrt(inputs)
    with: rng.normal(0, inputs**-0.5, (outputs, inputs)).T
    and:
      - {replace: tensor.data -= self.rate * tensor.grad, with: tensor.data = tensor.data - tensor.grad * self.rate}
      - {replace: (np.sqrt(square) + 1e-8), with: np.sqrt(square + 1e-8)}
  - replace: np.savez(path
    with: np.savez_compressed(path
    and:
      - {replace: "tensor.data = arrays[name]", with: "tensor.data[...] = arrays[name]"}
      - {replace: return float(loss.data), with: return loss.data.item()}
