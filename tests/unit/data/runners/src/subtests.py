"""Cases that pass, of which pytest counts more than it writes."""


def test_abs(subtests):
    for size in range(3):
        with subtests.test(size=size):
            pass


def test_neg():
    pass
