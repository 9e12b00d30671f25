"""Finds out by experiment where a wrong answer departs from the right one.

Only a visible check does this, after it has failed, so it bears on no grade. The experiments come
with the reference's results, which `make reference` records.
"""
