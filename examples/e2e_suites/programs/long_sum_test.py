from backends import expect, total

# In half precision, 2048 + 1 is 2048.
expect(total([1] * 3000), 3000)
