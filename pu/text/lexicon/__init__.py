"""What pu knows about words: synonyms, categories and stop words."""
