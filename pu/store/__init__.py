"""The archive on disk: ledger, blobs and index."""
