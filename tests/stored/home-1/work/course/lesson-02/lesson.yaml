title: Doubling again
uses: [lesson-01/twice.py]
steps:
  - title: Four times
    hints: [Use double., Use it twice.]
    checks:
      - {value: four_times(0), expect: 0}
      - {value: four_times(3), expect: 12, points: 2}
      - {value: four_times(5), expect: 20, hidden: true}
mistakes:
  - {replace: double(double(x)), with: double(x), say: It is doubled only once.}
