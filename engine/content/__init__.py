"""What films are, apart from who likes them: their features, their series and the words that describe them."""
