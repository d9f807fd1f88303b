# The inputs that a report shows are fixed, since what numpy draws may change with its version.
title: A till
steps:
  - title: Add up the prices
    checks:
      - value: total([2, 7, 4, 9])
        expect: 22
  - title: Give change
    checks:
      - value: change(20, [2, 7, 3])
        expect: 8
      - title: Any note
        value: change(paid, [1, 2])
        given: {paid: "int(rng.integers(10, 99))"}
        points: 2
        hidden: true
mistakes:
  - replace: paid - total(prices)
    with: total(prices) - paid
    say: The subtraction is the wrong way round. The change is what was paid, less the total of the prices.
