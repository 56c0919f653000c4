"""The text of attachments: reading it out of the files, and keeping it as derived captures."""
