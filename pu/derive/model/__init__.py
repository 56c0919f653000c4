"""Having the owner's own model read captures: the prompt, the command, and the checks on its reply."""
