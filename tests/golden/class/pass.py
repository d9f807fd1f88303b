def total(prices):
    result = 0
    for i in range(len(prices)):
        result += prices[i]
    return result


def change(paid, prices):
    return paid - total(prices)
