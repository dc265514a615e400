"""A shopping cart with two bugs, for docs/tutorial.md."""

import threading


class Cart:
    def __init__(self):
        self.lock = threading.Lock()
        self.prices = {}

    def add(self, name, price):
        with self.lock:
            self.prices[name] = price

    def total(self):
        with self.lock:
            return sum(self.prices.values())

    def check_out(self):
        with self.lock:
            total = self.total()
            self.prices.clear()
            return total

    def names(self):
        return list({name.lower() for name in self.prices})
