title: Doubling
steps:
- title: Small numbers
  checks:
  - file: work.py
    given:
      x: int(rng.uniform(3, 90000))
    value: double(x)
- title: Large numbers
