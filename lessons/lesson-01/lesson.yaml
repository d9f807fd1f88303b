title: Arrays

steps:
  - title: Make an array
    text: |
      Nobody can write down the rules for what a handwritten 7 looks like. A **neural network** needs no rules. It is
      a calculation that adjusts itself to fit examples, until it can answer for cases that it has never seen:

      ```text
      # # # #
      . . # .   ->  numbers for  ->  network  ->  "a 7"
      . # . .       the pixels
      ```

      In this course you build one from nothing, until it reads digits, and later writes text. Everything inside it is
      numbers, and the numpy library keeps them in **arrays**. `np.array` turns a list into an array:

      ```python
      import numpy as np

      a = np.array([4, 7, 5])
      print(a)       # [4 7 5]
      print(len(a))  # 3
      ```

      Open `arrays.py` in your editor, or press `e`. To try something out, print it there, save, and press `o`.
    task: >-
      A thermometer read 12, 15, 21 and 18 degrees. In `arrays.py`, replace the `None` so that `temperatures` is an
      array of those readings, in that order. Then save the file.
    hints:
      - Start with an ordinary Python list of the four numbers, with commas between them.
      - "`np.array` takes that one list, so the square brackets go inside the round ones."
      - The right-hand side starts as `np.array([12, ...`.
    checks:
      - title: temperatures is an array of the readings
        value: temperatures
        expect: [12, 15, 21, 18]
      - title: It is an array, and not a list
        value: temperatures
        same_type: containers
        points: 0

  - title: Arithmetic on a whole array
    text: |
      Arithmetic on an array happens to every **entry** at once, and gives a new array. Two arrays of the same
      length are paired up, position by position:

      ```python
      a = np.array([4, 7, 5])
      a * 10 + 1               # [41, 71, 51]
      a - np.array([1, 2, 3])  # [3, 5, 2]
      ```

      That is shorter than a loop, and on large arrays it is far faster.

      To turn Celsius into Fahrenheit, multiply by 1.8 and then add 32. So 10 degrees becomes 18 + 32 = 50.
    task: >-
      Make `to_fahrenheit` return the converted temperatures: times 1.8, plus 32. `celsius` is an array of any length.
      Use no loop.
    question:
      ask: Lists are different. What is `[1, 2] * 2`, with a plain Python list?
      choices:
        - answer: "`[2, 4]`"
          why: That is what an array gives. A list does no arithmetic on its entries.
        - answer: "`[1, 2, 1, 2]`"
          right: true
          why: A list is repeated. That is why we keep numbers in arrays.
        - answer: An error
          why: It runs, which makes this mistake easy to miss.
    hints:
      - Write the calculation as if `celsius` were a single number.
      - The multiplication comes first, and the addition after it. No brackets are needed.
      - After `return`, multiply `celsius` by 1.8, and add 32 on the same line.
    checks:
      - title: to_fahrenheit converts every entry
        value: to_fahrenheit(celsius)
        expect: [50, 68]
        examples:
          - {celsius: "np.array([10, 20])"}
          - {celsius: "np.array([12, 0, -3])"}
          - {n: 1}
          - {celsius: "np.array([36.6125, -40, 100])"}
        given:
          n: rng.integers(2, 7)
          celsius: rng.uniform(-20, 40, n).round(1)
        trials: 6
      - title: No loop in to_fahrenheit
        rule: Use arithmetic on the whole array, with no `for` or `while` anywhere in the function.
        forbid: [loop]
        inside: to_fahrenheit

  - title: Pick one entry
    text: |
      An entry's position is its **index**. As in a list, indexes start at 0, and negative ones count back from
      the end:

      ```python
      a = np.array([4, 7, 5, 9])
      a[0]   # 4, the first entry
      a[1]   # 7
      a[-1]  # 9, the last entry, however long the array is
      ```

      From the first to the last of 12, 15, 21 and 18, the temperature changed by 18 - 12 = 6. A fall would give a
      negative number.
    task: >-
      Make `total_change` return the last reading minus the first. `readings` is an array of two or more numbers.
    hints:
      - You need two entries of `readings`. Which index does each have?
      - The array can have any length, so count from the end to reach the last one.
      - Take the entry at index -1, subtract the entry at index 0, and return the result.
    checks:
      - title: total_change is last minus first
        value: total_change(readings)
        expect: 6
        examples: &edge_cases
          - {readings: "np.array([12, 15, 21, 18])"}
          - {readings: "np.array([9, 4])"}
          - {readings: "np.array([3, 8, 8, -2, 1, 5, 1])"}
          - {readings: "np.array([1.125, 4.5, 2.25])"}
        given: &readings
          n: rng.integers(3, 7)
          readings: rng.uniform(-10, 30, n).round(1)
        trials: 6

  - title: Take a slice
    text: |
      A **slice**, `a[start:stop]`, takes the entries from `start` up to, but not including, `stop`. Leave either
      one out to go all the way to that end:

      ```python
      a = np.array([4, 7, 5, 9])
      a[1:3]  # [7, 5]
      a[2:]   # [5, 9]
      a[:-2]  # [4, 7], all but the last two
      ```

      The changes from each of 12, 15, 21 and 18 to the next are one subtraction:

      ```python
      later = np.array([15, 21, 18])
      earlier = np.array([12, 15, 21])
      later - earlier  # [3, 6, -3]
      ```
    task: >-
      Make `changes` return an array of the changes from each reading to the next, for any two or more readings.
    hints:
      - Look at the two arrays in the subtraction. Which reading is missing from each?
      - One slice starts at index 1 and runs to the end. The other runs from the start and stops before the last entry.
      - The later readings are `readings[1:]`. Subtract the slice that stops at -1 from them.
    checks:
      - title: changes goes from each reading to the next
        value: changes(readings)
        expect: [3, 6, -3]
        examples: *edge_cases
        given: *readings
        trials: 6

  - title: Boil it down to one number
    text: |
      Some functions turn a whole array into a single number:

      ```python
      a = np.array([4, 7, 5, 8])
      np.sum(a)   # 24
      np.mean(a)  # 6.0, the average: the sum divided by the length
      np.max(a)   # 8
      ```

      You can also write them as `a.sum()`, `a.mean()` and `a.max()`.

      Networks learn best from numbers that lie around 0. So data is often **centered**: its mean is subtracted
      from every entry. Centered, `a` is `[-2, 1, -1, 2]`.
    task: >-
      Make `center` return a new array that holds the centered readings: each one minus the mean of them all.
    plot:
      title: Centering moves the readings down to lie around 0
      x_label: index
      y_label: degrees
      x: np.arange(6)
      curves:
        readings: np.array([12, 15, 21, 18, 14, 10])
        centered by you: center(np.array([12, 15, 21, 18, 14, 10]))
    hints:
      - There are two parts. First find one number, then use it on every entry.
      - An array minus a number is a new array, with that number taken from each entry.
      - Subtract `np.mean(readings)` from the whole array, and return the result. Use `-`, and not `-=`.
    checks:
      - title: center subtracts the mean
        value: center(readings)
        expect: [-4.5, -1.5, 4.5, 1.5]
        examples: *edge_cases
        given: *readings
        trials: 6

mistakes:
  - replace: np.array([12, 15, 21, 18])
    with: "[12, 15, 21, 18]"
    say: The numbers are right, but they are not in an array yet. Pass them, as one list, to `np.array`.
  - replace: "[12, 15, 21, 18]"
    with: "[12, 15, 18, 21]"
    say: The last two readings have changed places. Keep the order in which they were taken, 12, 15, 21, 18.
  - replace: "[12, 15, 21, 18]"
    with: "[[12, 15, 21, 18]]"
    say: The readings are in a list inside another list. `np.array` needs only one pair of square brackets here.
  - replace: celsius * 1.8 + 32
    with: celsius * 1.8
    say: The temperatures are multiplied by 1.8, but the 32 is never added.
  - replace: celsius * 1.8 + 32
    with: (celsius + 32) * 1.8
    say: The 32 is added before the multiplication. Multiply by 1.8 first.
  - replace: celsius * 1.8 + 32
    with: (celsius - 32) / 1.8
    say: That converts the other way, from Fahrenheit to Celsius. Multiply by 1.8, then add 32.
  - replace: celsius * 1.8 + 32
    with: celsius + 32
    say: The 32 is added, but the temperatures are never multiplied by 1.8.
  - replace: celsius * 1.8 + 32
    with: temperatures * 1.8 + 32
    say: The result is the same whatever the function is given. Work it out from `celsius`, the array that it receives.
  - replace: readings[-1] - readings[0]
    with: readings[0] - readings[-1]
    say: That is the first reading minus the last, so the sign is wrong. Subtract the other way round.
  - replace: readings[-1] - readings[0]
    with: readings[-1] - readings[1]
    say: The second reading is subtracted. Indexes start at 0, so the first one has index 0.
  - replace: readings[-1] - readings[0]
    with: readings[3] - readings[0]
    say: That always takes the fourth reading, which is the last only when there are four. Index -1 is always the last.
  - replace: readings[-1] - readings[0]
    with: readings.max() - readings.min()
    say: That is the highest reading minus the lowest. Pick the two by position, the last and the first.
  - replace: readings[-1] - readings[0]
    with: temperatures[-1] - temperatures[0]
    say: The answer is 6 whatever the readings are. Work it out from `readings`, the array that the function receives.
  - replace: readings[1:] - readings[:-1]
    with: readings[:-1] - readings[1:]
    say: Every change has the wrong sign. Subtract the earlier readings from the later ones.
  - replace: readings[1:] - readings[:-1]
    with: readings[1:] - readings[:1]
    say: Every reading is compared with the very first. To get all but the last entry, the slice is `[:-1]`.
  - replace: readings[1:] - readings[:-1]
    with: readings[1:] - readings[-1]
    say: Every reading is compared with the very last. `[-1]` is one entry, while `[:-1]` is all those before it.
  - replace: readings[1:] - readings[:-1]
    with: np.abs(readings[1:] - readings[:-1])
    say: The changes have lost their signs. A fall in temperature should be negative.
  - replace: readings - np.mean(readings)
    with: np.mean(readings)
    say: That is the mean itself. It still has to be subtracted from every reading.
  - replace: readings - np.mean(readings)
    with: np.mean(readings) - readings
    say: The readings are subtracted from the mean. Subtract the mean from the readings.
  - replace: np.mean(readings)
    with: np.sum(readings)
    say: The sum is subtracted from each reading. The mean is that sum divided by the number of readings.
  - replace: np.mean(readings)
    with: np.sum(readings) / 4
    say: The sum is always divided by 4, but there can be any number of readings. `np.mean` counts them for you.
  - replace: np.mean(readings)
    with: np.mean(temperatures)
    say: 16.5 is subtracted whatever the readings are. Take the mean of `readings`, the array that the function receives.

also_right:
  - replace: np.array([12, 15, 21, 18])
    with: 3.0 * np.array((4, 5, 7, 6))
  - replace: celsius * 1.8 + 32
    with: 32 + 9 * celsius / 5
  - replace: readings[-1] - readings[0]
    with: sum(changes(readings))
    and:
      - replace: readings[1:] - readings[:-1]
        with: "[readings[i + 1] - readings[i] for i in range(len(readings) - 1)]"
  - replace: readings[1:] - readings[:-1]
    with: np.diff(readings)
  - replace: return readings - np.mean(readings)
    with: |-
      total = 0
          for reading in readings:
              total += reading
          return np.array([reading - total / len(readings) for reading in readings])
