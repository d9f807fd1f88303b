def total(prices):
    pass


def change(paid, prices):
    pass
