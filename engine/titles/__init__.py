"""Finds the right film from whatever people type."""
