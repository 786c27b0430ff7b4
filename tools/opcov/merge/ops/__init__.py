"""The ops: which there are, the names that lead to them, and what users say of them."""
