"""What the film guide adds to a model: how films are seen and liked today, and a vector for every film."""
