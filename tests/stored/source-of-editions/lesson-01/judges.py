def is_even(value, n):
    return value % 2 == 0 and n <= value <= 2 * n
