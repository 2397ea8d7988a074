"""Understands what people say about films. `parser.understand` is the way in, and `meanings` holds its answers."""
