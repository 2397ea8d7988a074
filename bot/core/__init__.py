"""The bot's foundations: the client, settings, the request context and the process. They know no feature."""
