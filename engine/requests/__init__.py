"""Requests in a person's own words.

films      finds the titles in a message
limits     finds years, runtimes, ages and other fixed phrases
facts      finds questions about a film that its card does not answer
emphasis   tells the topics that are asked for from those that are only mentioned
intents    a classifier, trained on examples.toml, says what the message is for
reading    puts those together with the topics of `engine.search`
request    the typed request, and how a follow-up changes it
ranking    picks films for a request and a member's taste
assistant  answers a whole conversation
"""
