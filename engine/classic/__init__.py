"""The four classic methods: popularity, plot TF-IDF, nearest users and item-to-item cosine."""
