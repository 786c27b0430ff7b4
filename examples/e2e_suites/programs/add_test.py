from backends import expect, total

expect(total([1, 2, 3]), 6)
