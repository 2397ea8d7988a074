"""The ways to score films for a member. `base` has the interface, and `registry` lists them."""
