from test_cart import filled


def test_names():
    assert filled().names() == ["apple", "pear"]
