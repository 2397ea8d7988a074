"""Building models from a dataset and members' ratings, and keeping them on disk."""
