"""Bringing a member's history into the store: matching its films, saving it as one change, and taking it back."""
