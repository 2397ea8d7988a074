"""Measures recommenders on users that they have never seen."""
