"""Search: from words to how well each film fits them.

words      splits text into words, and stems them
index      which films have each term: a tag, a word, a person, a country
lexicon    what people say for moods, occasions and places, from lexicon.txt
sentences  the sentence model, for words that neither of those has
topics     reads words as topics, wanted or unwanted
relevance  scores every film for some topics
"""
