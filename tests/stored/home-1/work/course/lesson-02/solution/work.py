from twice import double


def four_times(x):
    return double(double(x))
