"""Films like a given one: by plot, by who rates them, or by a hybrid of both."""
