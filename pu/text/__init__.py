"""Reading text: terms, passages, dates, secrets and the capture gate. Nothing here touches an archive."""
