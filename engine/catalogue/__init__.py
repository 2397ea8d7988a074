"""The films that a model knows, and the ratings that it keeps, as arrays in catalogue order."""
