from backends import expect, rounded, total

expect(rounded(total([1, 2]) / 2), 1.5)
