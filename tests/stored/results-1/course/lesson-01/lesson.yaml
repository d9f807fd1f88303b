title: Doubling
steps:
  - title: Small numbers
    checks:
      - value: double(x)
        given: {x: "int(rng.uniform(3, 90000))"}
  - title: Large numbers
    checks:
      - value: double(x)
        given: {x: "7654321000 + rng.integers(1000)"}
        points: 2
        hidden: true
mistakes:
  - {replace: 2 * x, with: x * x, say: The number is squared.}
