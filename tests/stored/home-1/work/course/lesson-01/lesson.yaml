title: Doubling
steps:
  - title: Double it
    checks:
      - {value: double(4), expect: 8}
