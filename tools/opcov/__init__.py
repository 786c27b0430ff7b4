"""Joins what is declared, registered and tested into an operator coverage report."""
