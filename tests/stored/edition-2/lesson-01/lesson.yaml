title: A shop
steps:
- title: Values
  checks:
  - file: shop.py
    given:
      count: int(rng.integers(3, 20))
      each: int(rng.integers(3, 50))
    trials: 6
    value: price(count, each)
  - file: shop.py
    given:
      count: int(rng.integers(3, 20))
    trials: 6
    value: sizes(count)
    same_type: true
  - file: shop.py
    given:
      xs: rng.uniform(1, 9, 7)
    trials: 6
    value: drift(xs)
- title: A gradient
  checks:
  - file: shop.py
    given:
      w: rng.uniform(1, 3, 3)
    trials: 6
    gradient: slope(w)
    of: cost(w)
    wrt: w
  - file: shop.py
    given:
      w: rng.uniform(1, 3, 3)
    trials: 6
    value: cost(w)
- title: Open ends
  checks:
  - file: shop.py
    given:
      people: int(rng.integers(1, 9))
    trials: 6
    value: share(12, people)
  - file: shop.py
    value: share(8, 0)
    raises: ValueError
    containing: nobody
  - file: shop.py
    given:
      n: int(rng.integers(3, 99))
    trials: 6
    value: above(n)
    condition: value > n
  - file: shop.py
    given:
      n: int(rng.integers(3, 99))
    trials: 6
    value: even(n)
    judge: judges.py:is_even
- title: A rule
  checks:
  - file: shop.py
    given:
      xs: rng.integers(1, 99, 4).tolist()
    trials: 6
    value: largest(xs)
  - file: shop.py
    rule: Do not call max.
    forbid:
    - call max
    inside: largest
- title: Scripts
  checks:
  - file: till.py
    given:
      stdin: str(rng.integers(2, 30))
    trials: 6
    stdin: '4'
    output: till.py
  - file: till.py
    rerun_with:
      rate: int(rng.integers(4, 30))
    trials: 6
    stdin: '4'
    output: till.py
    expect: 'Tax: 33'
  - file: hello.py
    given:
      stdin: str(rng.choice(['Bo', 'Cy', 'Di']))
    trials: 6
    stdin: Ada
    output: hello.py
    verbatim: true
