"""A local stand-in for Discord's HTTP API and gateway, for real bot processes under load and under faults."""
