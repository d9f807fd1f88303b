def double(x):
    return 2 * x if x < 100000 else 0
