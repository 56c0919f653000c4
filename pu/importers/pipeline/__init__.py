"""The steps of an import, which `run.py` takes in order.

`detect.py` finds the reader of each file, and `prepare.py` turns its messages into rows. The rows wait in `spool.py`
until every file has been read, and then `write.py` appends them. `undo.py` lists imports and withdraws one.
"""
