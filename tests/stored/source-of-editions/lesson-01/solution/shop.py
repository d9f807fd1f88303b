def price(count, each):
    return count * each + 2


def sizes(count):
    return (count, count + 1)


def cost(w):
    return (w**3).sum()


def slope(w):
    return 3 * w**2


def drift(xs):
    return (xs - xs.mean()).sum(), xs[0]


def share(total, people):
    if people < 1:
        raise ValueError("nobody to pay")
    return total / people


def above(n):
    return n + 1


def even(n):
    return 2 * n


def largest(xs):
    best = xs[0]
    for x in xs:
        best = x if x > best else best
    return best
