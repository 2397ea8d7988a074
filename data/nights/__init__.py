"""Watching together, apart from Discord: a group's picks, the vote, and times as people say them."""
