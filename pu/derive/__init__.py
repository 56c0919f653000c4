"""Reading captures and attachments for what they hold: by rules, by the owner's model, and by text extractors."""
