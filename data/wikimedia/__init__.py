"""Films from Wikidata and Wikipedia."""
