from backends import expect, total

expect(abs(total([3, 4j])), 5)
