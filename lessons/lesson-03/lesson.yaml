title: Matrices and shapes

steps:
  - title: Rows and columns
    text: |
      A network keeps its examples and its weights in tables. This lesson has five tools for tables, one in each step.
      Take your time: every later lesson uses them.

      A **matrix** is a table of numbers, built from a list of rows. Its **shape** is (rows, columns). Here each
      row is a cafe's customer, and the columns count their teas, juices and buns:

      ```python
      orders = np.array([[1, 0, 3],
                         [2, 2, 1]])
      orders.shape   # (2, 3)
      orders[0, 2]   # 3: row 0, column 2. The row always comes first
      orders[1, :]   # [2, 2, 1]: row 1, where `:` means every column
      orders[:, 1:]  # [[0, 3], [2, 1]]: every row, columns from 1 on
      ```

      One row or column comes out **flat**, like the arrays so far. Its shape has just one number: row 1 has
      shape (3,).
    task: >-
      In `matrices.py`, make `get_column` return column `j` of `table` as a flat array. Column 2 of `orders` is `[3,
      1]`.
    question:
      ask: What shape has `orders[:, 0]`?
      choices:
        - {answer: "(2,)", right: true, why: "It has one entry from each of the 2 rows, and it comes out flat."}
        - {answer: "(3,)", why: "That is the shape of a row. Here `:` takes every row, and 0 picks one column."}
        - {answer: "(2, 1)", why: "A single row or column comes out flat, so its shape has just one number."}
    hints:
      - Inside the square brackets, say which rows you want, then a comma, then which column.
      - A column has an entry from every row, and `:` means all of them.
      - It is the example's `orders[1, :]` the other way round, with `table` and `j` in it.
    checks:
      - title: get_column picks a column
        value: get_column(table, j)
        expect: [3, 1]
        examples:
          - {table: "np.array([[1, 0, 3], [2, 2, 1]])", j: 2}
          - {table: "np.array([[4, 7], [5, 9], [6, 8]])", j: 0}
          - {table: "np.array([[1.5, 2.25, 4]])", j: 1}
        given:
          shape: rng.permutation([2, 3, 4])[:2]
          table: rng.integers(0, 10, shape)
          j: rng.integers(shape[1])
        trials: 6

  - title: Add up along an axis
    text: |
      `np.sum` adds up everything, unless you give it an **axis**. Axis 0 runs down the rows, and axis 1 runs across
      the columns. The axis that you name disappears from the shape:

      ```text
                 1   0   3   |  4      axis=1 gives [4, 5]
                 2   2   1   |  5
                ------------
      axis=0     3   2   4
      ```

      So `np.sum(orders, axis=1)` is each customer's total. `np.mean` and `np.max` take an `axis` in the same way.
    task: >-
      Make `item_totals` return a flat array with the total of each item, that is, of each column. `orders` can have
      any number of rows and columns.
    question:
      ask: A matrix has shape (100, 3). What shape has its mean with `axis=1`?
      choices:
        - {answer: "(3,)", why: "That is what `axis=0` leaves. The axis that you name is the one that disappears."}
        - {answer: "(100,)", right: true, why: "The 3 numbers in each row become one, and there are 100 rows."}
        - {answer: "(100, 3)", why: "A mean turns several numbers into one, so the result is smaller."}
    hints:
      - The shape starts as (customers, items) and should end as (items,). Which axis has to disappear?
      - Each item's total comes from adding down the rows.
      - Call `np.sum` on `orders` as the text does, but with the other axis.
    checks:
      - title: item_totals adds up each column
        value: item_totals(orders)
        expect: [3, 2, 4]
        examples: &tables
          - {orders: "np.array([[1, 0, 3], [2, 2, 1]])"}
          - {orders: "np.array([[1, 3], [2, 6]])"}
          - {orders: "np.array([[0.25, 1.5, 2]])"}
          - {orders: "np.array([[2], [5], [1]])"}
        given: &orders
          shape: rng.permutation([2, 3, 4])[:2]
          orders: rng.integers(1, 10, shape)
        trials: 6

  - title: Broadcasting
    text: |
      In arithmetic with a matrix, numpy repeats a smaller array until it fits. That is **broadcasting**. A flat
      array is copied down, and a **column**, with shape (2, 1) here, is copied across:

      ```text
      orders      flat, (3,)      acts as         result
      1  0  3  +  10  20  30      10  20  30      11  20  33
      2  2  1      v   v   v      10  20  30      12  22  31

      orders      column, (2, 1)  acts as         result
      1  0  3  +  10  >   >       10  10  10      11  10  13
      2  2  1     20  >   >       20  20  20      22  22  21
      ```

      So to give each *row* a number of its own, you need a column. `reshape` puts the same numbers in a new shape, and
      `keepdims` keeps the summed axis, with size 1. Either gives the row totals as a column, `[[4], [5]]`:

      ```python
      np.sum(orders, axis=1).reshape(-1, 1)  # -1: as many rows as needed
      np.sum(orders, axis=1, keepdims=True)
      ```
    task: >-
      Make `shares` return a new matrix, with each row divided by its own total, which is never 0. The row `[1, 0, 3]`
      becomes `[0.25, 0, 0.75]`.
    question:
      ask: "`orders` has shape (2, 3). What does `orders + np.array([10, 20])` do?"
      choices:
        - answer: Adds 10 to the first row and 20 to the second
          why: That takes a column, `[[10], [20]]`. A flat array is always laid along a row.
        - answer: It is an error
          right: true
          why: A flat array is laid along a row, and 2 numbers do not fit a row of 3.
    hints:
      - Every entry in a row is divided by the same number. Should those numbers be a flat array, or a column?
      - Flat totals would be matched with the columns. A column of totals gives each row its own.
      - Keep either line of the code in a variable. Divide `orders` by it with `/`, and return the result.
    checks:
      - title: shares divides each row by its total
        value: shares(orders)
        expect: [[0.25, 0, 0.75], [0.4, 0.4, 0.2]]
        examples: *tables
        given: *orders
        trials: 6

  - title: The matrix product
    text: |
      A bill is a weighted sum: amounts times prices, added up. Between two matrices, `A @ B` takes the weighted
      sum of *every row* of `A` with *every column* of `B`. Here each column of `prices` belongs to one cafe:

      ```text
       orders         prices           bills
      1  0  3       2  3  2  1       5  9 11  4
      2  2  1   @   4  3  5  2   =  13 14 17  7
                    1  2  3  1
       (2, 3)         (3, 4)          (2, 4)
      ```

      The first bill is the first row with the first column: 1 × 2 + 0 × 4 + 3 × 1 = 5. In the plot, the left and right
      arrows go through all eight.

      The two inner sizes have to be equal. They disappear, and the outer two remain. `*` is different: it
      multiplies entry by entry, and adds nothing up.
    task: >-
      Make `bills` return every bill, with shape (customers, cafes). `orders` has shape (customers, items), and
      `prices` has shape (items, cafes).
    question:
      ask: "`A` has shape (5, 2) and `B` has shape (2, 3). What shape has `B @ A`?"
      choices:
        - {answer: "(5, 3)", why: "That is `A @ B`. With matrices, the order matters."}
        - {answer: "(2, 2)", why: "Those are the outer sizes, but look at the inner ones first."}
        - {answer: It is an error, right: true, why: "In (2, 3) @ (5, 2) the inner sizes, 3 and 5, differ."}
    plot:
      title: One bill at a time
      slider: {name: bill, values: "range(1, 9)"}
      text: |
        customer, cafe = divmod(int(bill) - 1, 4)
        amounts = [[1, 0, 3], [2, 2, 1]][customer]
        costs = [[2, 4, 1], [3, 3, 2], [2, 5, 3], [1, 2, 1]][cafe]
        products = " + ".join(f"{a} * {c}" for a, c in zip(amounts, costs))
        (f"row {customer} of orders      {amounts}\n"
         f"column {cafe} of prices   {costs}\n"
         f"bills[{customer}, {cafe}]          {products} = {np.dot(amounts, costs)}")
    hints:
      - Write the two shapes side by side, so that `items` is on the inside.
      - The matrix whose rows you want to keep goes on the left of `@`. The picture shows the order.
    checks:
      - title: bills is the matrix product
        value: bills(orders, prices)
        expect: [[5, 9, 11, 4], [13, 14, 17, 7]]
        examples:
          - orders: np.array([[1, 0, 3], [2, 2, 1]])
            prices: np.array([[2, 3, 2, 1], [4, 3, 5, 2], [1, 2, 3, 1]])
          - {orders: "np.array([[1, 2], [0, 3]])", prices: "np.array([[2, 5], [4, 1.125]])"}
          - {sizes: [1, 3, 1]}
        given:
          sizes: rng.permutation([2, 3, 4])
          orders: rng.integers(0, 6, sizes[:2])
          prices: rng.integers(2, 12, sizes[1:]) / 2
        trials: 6

  - title: Turn it on its side
    text: |
      Sometimes a matrix lies the wrong way for `@`. Its **transpose**, `.T`, turns each row into a column:

      ```python
      A = np.array([[1, 2, 3],
                    [4, 5, 6]])
      A.T              # [[1, 4], [2, 5], [3, 6]], shape (3, 2)
      A.reshape(3, 2)  # [[1, 2], [3, 4], [5, 6]], not the same!
      ```

      `reshape` keeps the numbers in reading order, and only cuts them into new rows. On a flat array, `.T`
      changes nothing.

      This time each cafe's prices are a *row* of `menus`, and not a column. So `menus` lies the wrong way.
    task: >-
      Make `bills_from_menus` return the bills as before, with shape (customers, cafes). `menus` has shape (cafes,
      items).
    hints:
      - The shapes are (customers, items) and (cafes, items). What has to change for the inner sizes to match?
      - Transposed, `menus` has shape (items, cafes), just as `prices` had.
      - Do what you did in `bills`, with `menus.T` in place of `prices`.
    checks:
      - title: bills_from_menus transposes the menus
        value: bills_from_menus(orders, menus)
        expect: [[5, 9, 11, 4], [13, 14, 17, 7]]
        examples:
          - orders: np.array([[1, 0, 3], [2, 2, 1]])
            menus: np.array([[2, 4, 1], [3, 3, 2], [2, 5, 3], [1, 2, 1]])
          - {orders: "np.array([[1, 2], [0, 3]])", menus: "np.array([[2, 5], [4, 1.125]])"}
          - {sizes: [1, 3, 1]}
        given:
          sizes: rng.permutation([2, 3, 4])
          orders: rng.integers(0, 6, sizes[:2])
          menus: rng.integers(2, 12, (sizes[2], sizes[1])) / 2
        trials: 6

mistakes:
  - replace: table[:, j]
    with: table[j]
    say: That picks row `j`, and not column `j`. Write `:` for the rows, then a comma, and then the column.
  - replace: table[:, j]
    with: table[:, j:j + 1]
    say: The numbers are right, but they are still a matrix with one column. A plain index, not a slice, makes it flat.
  - replace: table[:, j]
    with: table[:, j - 1]
    say: That is the column before the wanted one. `j` already counts from 0.
  - replace: table[:, j]
    with: table[:, j:]
    say: That takes every column from `j` on. For column `j` alone, put no colon after it.
  - replace: table[:, j]
    with: table[:j]
    say: That takes the first `j` rows. A comma has to separate the rows, `:`, from the column.
  - replace: table[:, j]
    with: table[:, 2]
    say: That is always column 2. Use `j`, so that the caller chooses the column.
  - replace: np.sum(orders, axis=0)
    with: np.sum(orders, axis=1)
    say: These are the totals of the rows, one for each customer. For the columns, add down the rows, along axis 0.
  - replace: np.sum(orders, axis=0)
    with: np.sum(orders)
    say: The whole matrix is added up into one number. Give an `axis`, to get a total for each column.
  - replace: np.sum(orders, axis=0)
    with: np.mean(orders, axis=0)
    say: These are the means of the columns. The task asks for their sums.
  - replace: np.sum(orders, axis=1, keepdims=True)
    with: np.sum(orders, axis=1)
    say: The row totals are flat, so numpy matches them with the columns. Make them a column before you divide.
  - replace: np.sum(orders, axis=1, keepdims=True)
    with: np.sum(orders, axis=0)
    say: Each entry is divided by the total of its column. It should be the total of its row, along axis 1.
  - replace: np.sum(orders, axis=1, keepdims=True)
    with: np.sum(orders)
    say: Every entry is divided by the total of the whole matrix. Each row needs its own total, along axis 1.
  - replace: orders / np.sum(orders, axis=1, keepdims=True)
    with: np.sum(orders, axis=1, keepdims=True)
    say: That is the column of row totals. `orders` still has to be divided by it.
  - replace: orders / np.sum
    with: orders // np.sum
    say: The shares are rounded down to whole numbers, as `//` does. Divide with `/`.
  - replace: orders @ prices
    with: orders * prices
    say: The matrices are multiplied entry by entry, as `*` does. Weighted sums of rows with columns need `@`.
  - replace: orders @ prices
    with: prices @ orders
    say: The two matrices are in the wrong order. The rows of `orders` should meet the columns of `prices`.
  - replace: orders @ prices
    with: orders @ prices.T
    say: "`prices` is turned on its side, but it already has a column for each cafe. Use it as it is."
  - replace: orders @ menus.T
    with: orders @ menus
    say: "`menus` is used as it is, with a row for each cafe. `@` needs a column for each cafe, so transpose it."
  - replace: orders @ menus.T
    with: menus @ orders.T
    say: The bills are right, but they have a row for each cafe. For a row for each customer, put `orders` on the left.
  - replace: orders @ menus.T
    with: orders.T @ menus
    say: "`orders` is transposed, but it already lies the right way. Transpose `menus` instead."
  - replace: orders @ menus.T
    with: (orders @ menus).T
    say: The transpose is taken after the product. `menus` has to be transposed before it.
  - replace: menus.T
    with: menus.reshape(menus.shape[1], -1)
    say: The shape is right, but the prices are mixed up, as `reshape` leaves them. `.T` turns rows into columns.

also_right:
  - replace: table[:, j]
    with: "[row[j] for row in table]"
  - replace: np.sum(orders, axis=0)
    with: np.ones(len(orders)) @ orders
  - replace: orders / np.sum(orders, axis=1, keepdims=True)
    with: np.array([row / sum(row) for row in orders])
  - replace: orders / np.sum(orders, axis=1, keepdims=True)
    with: (orders.T / orders.sum(1)).T
  - replace: orders @ menus.T
    with: "[[sum(order * menu) for menu in menus] for order in orders]"
