from twice import double


def four_times(x):
    pass
