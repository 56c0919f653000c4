"""Reading dates: one that was typed, and those inside running text."""
