"""Joins the films of a model to the films of the store."""
