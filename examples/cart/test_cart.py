from cart import Cart


def filled():
    cart = Cart()
    cart.add("Apple", 3)
    cart.add("Pear", 4)
    return cart


def test_check_out():
    assert filled().check_out() == 7


def test_total():
    assert filled().total() == 7
