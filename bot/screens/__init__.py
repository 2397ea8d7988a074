"""Cards, with their buttons, that more than one feature shows."""
