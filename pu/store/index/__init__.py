"""The index, a cache of the ledger in SQLite. All of its SQL, keys and packed layouts are in this package."""
