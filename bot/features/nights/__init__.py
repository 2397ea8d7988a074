"""Movie nights: a vote, a reminder, and the ratings afterwards. Their rules are in `data.nights`."""
