title: A shop
steps:
  - title: Values
    checks:
      - file: shop.py
        value: price(count, each)
        given: {count: "int(rng.integers(3, 20))", each: "int(rng.integers(3, 50))"}
        trials: 6
      - {file: shop.py, value: sizes(count), same_type: true, given: {count: "int(rng.integers(3, 20))"}, trials: 6}
      - {file: shop.py, value: drift(xs), given: {xs: "rng.uniform(1, 9, 7)"}, trials: 6}
  - title: A gradient
    checks:
      - {file: shop.py, gradient: slope(w), of: cost(w), wrt: w, given: {w: "rng.uniform(1, 3, 3)"}, trials: 6}
      - {file: shop.py, value: cost(w), given: {w: "rng.uniform(1, 3, 3)"}, trials: 6}
  - title: Open ends
    checks:
      - {file: shop.py, value: "share(12, people)", given: {people: "int(rng.integers(1, 9))"}, trials: 6}
      - {file: shop.py, value: "share(8, 0)", raises: ValueError, containing: nobody}
      - {file: shop.py, value: above(n), condition: value > n, given: {n: "int(rng.integers(3, 99))"}, trials: 6}
      - {file: shop.py, value: even(n), judge: "judges.py:is_even", given: {n: "int(rng.integers(3, 99))"}, trials: 6}
  - title: A rule
    checks:
      - {file: shop.py, value: largest(xs), given: {xs: "rng.integers(1, 99, 4).tolist()"}, trials: 6}
      - {file: shop.py, rule: Do not call max., forbid: [call max], inside: largest}
  - title: Scripts
    checks:
      - {file: till.py, output: till.py, stdin: "4", given: {stdin: "str(rng.integers(2, 30))"}, trials: 6}
      - {file: till.py, output: till.py, stdin: "4", expect: "Tax: 33", rerun_with: {rate: "int(rng.integers(4, 30))"}, trials: 6}
      - file: hello.py
        output: hello.py
        verbatim: true
        stdin: Ada
        given: {stdin: "str(rng.choice(['Bo', 'Cy', 'Di']))"}
        trials: 6
mistakes:
  - {file: shop.py, replace: each + 2, with: each, say: The fee is left out.}
  - {file: shop.py, replace: return count * each + 2, with: print(count * each + 2), say: The price is printed.}
  - {file: shop.py, replace: return count * each + 2, with: due = count * each + 2, say: The price stays in a local.}
  - {file: shop.py, replace: return count * each + 2, with: return print(count), say: What print gives is returned.}
  - {file: shop.py, replace: count * each + 2, with: count * each + "2", say: The fee is text.}
  - {file: shop.py, replace: "def price(count, each):", with: "def price(count, each)", say: The colon is left out.}
  - {file: shop.py, replace: count * each + 2, with: int(input()) * each + 2, say: The count is asked for.}
  - {file: shop.py, replace: "(count, count + 1)", with: "[count, count + 1]", say: The sizes are a list.}
  - {file: shop.py, replace: xs - xs.mean(), with: xs - xs.min(), say: The smallest is taken for the mean.}
  - {file: shop.py, replace: 3 * w**2, with: 3 * w**3, say: The power is not lowered.}
  - {file: shop.py, replace: raise ValueError, with: raise KeyError, say: It is the wrong exception.}
  - {file: shop.py, replace: return n + 1, with: return n - 1, say: The number is below.}
  - {file: shop.py, replace: return 2 * n, with: return 2 * n + 1, say: The number is odd.}
  - {file: shop.py, replace: x if x > best else best, with: "max(x, best)", say: Python finds the largest for you.}
  - {file: till.py, replace: count * 7, with: count + 7, say: The price is added to the count.}
  - {file: till.py, replace: "print(\"To pay:\", count * 7)\n", with: "", say: The sum to pay is not shown.}
  - {file: till.py, replace: "print(\"To pay:\", count * 7)\n", with: "print(\"To pay:\", None)\n", say: None is shown.}
  - {file: till.py, replace: "rate = 3\n", with: "rate = 3\ninput()\n", say: A pause uses up the answer.}
  - {file: till.py, replace: rate * 11, with: "33", say: The tax is typed in.}
  - {file: hello.py, replace: ",  {name}", with: ", {name}", say: One space is missing.}
also_right:
  - {file: shop.py, replace: return n + 1, with: return n + 2}
  - {file: shop.py, replace: "best = xs[0]", with: "best = xs[1]"}
  - {file: shop.py, replace: best = x if x > best else best, with: best = x if x >= best else best}
  - {file: shop.py, replace: (xs - xs.mean()).sum(), with: (xs - xs.mean()).mean()}
  - {file: shop.py, replace: (xs - xs.mean()).sum(), with: "0.0"}
  - {file: shop.py, replace: (xs - xs.mean()).sum(), with: sum(xs) - len(xs) * xs.mean()}
  - {file: shop.py, replace: return n + 1, with: return n + 5}
  - {file: shop.py, replace: 3 * w**2, with: 3 * w * w + 1e-7}
  - {file: till.py, replace: "How many? ", with: "Count: "}
