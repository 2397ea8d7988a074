"""Understands what people say about films, with no language model.

`parser.understand` takes a message through these steps:

    markup     takes out Discord's formatting, quotations and emoji
    lines      cuts each line at punctuation and conjunctions, and joins pieces again where a title spans them
    parses     lists the ways to read a piece as a title with known words around it
    clauses    chooses one of those ways, or else finds the one film among unknown words
    topics     follows the clauses in order, and pairs each film with its verdicts
    ratings    saves what is sure, and asks about the rest
    rereading  reads what is left: `spans` finds the titles and `versions` the film of each, the classifiers of
               `verdicts` judge the rest by its words, `shapes` and `leanings`, and `confidence` says if that is safe

Where a new rule goes:

    a word or phrase                              vocabulary.toml; under [leanings] if its stars are not sure
    a way to write a score                        wording
    an order of words                             grammar
    when words are, or are not, a film            trust
    a sign that it is not the author's rating     cues, and `voice` for how far it reaches
    a remark that unsettles the rating before it  corrections
    a way of talking that no rule should cover    examples.tsv

Add its messages to tests/engine/messages. Where a rule is in doubt it asks: a wrong save is the worst outcome.
"""
