# yaml-language-server: $schema=lesson.schema.json
#
# starter/ holds every file that the student receives.
# solution/ holds finished versions of the ones they edit. What the solution does is the right answer.
title: The average

steps:
  - title: Add up, then divide
    # Markdown, with math between dollar signs.
    text: |
      The average of $n$ numbers is $\frac{1}{n}\sum_i x_i$. For 1, 2 and 6 it is 9 / 3 = 3.
    # What to do, in a sentence or two. It stays on the screen while the text scrolls.
    task: Finish `average` in `stats.py`.
    # Shown one at a time, from a nudge to nearly the answer.
    hints:
      - You need the total, and how many numbers there are.
      - Python has `sum` and `len` for those.
    checks:
      # Python, evaluated in the student's file. `expect` guards against a slip in your solution.
      - value: average([1, 2, 6])
        expect: 3
      # One example can be hard-coded. `given` draws fresh inputs, in order, from numpy's generator `rng`.
      - value: average(numbers)
        given:
          n: rng.integers(1, 7)
          numbers: rng.integers(-9, 10, n).tolist()

# Edits that turn the solution into a known wrong answer. Any code that behaves the same gets the message.
mistakes:
  - replace: " / len(numbers)"
    with: ""
    say: That is the total. Divide it by how many numbers there are.
  - replace: " / "
    with: " // "
    say: The decimals are lost. `//` rounds down, and `/` does not.

# Edits that must still pass.
also_right:
  - replace: sum(numbers) / len(numbers)
    with: sum(x / len(numbers) for x in numbers)
