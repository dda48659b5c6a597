"""Numerical code: arrays in, arrays out. It sees no graph or table, and never prints."""
