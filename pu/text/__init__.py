"""Reading words: terms, passages and dates. No disk, clock or environment."""
