"""Bringing in a member's history from a file or a Letterboxd feed. The work is done in `data.imports`."""
