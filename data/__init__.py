"""What is kept or fetched: the store, datasets and models."""
