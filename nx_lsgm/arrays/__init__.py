"""Graphs and tables become validated arrays here."""
