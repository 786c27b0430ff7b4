"""Syntax that several readers share. It knows nothing of ops."""
