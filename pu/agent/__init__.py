"""How agents reach the archive: the MCP server, the hook, the skill and their set-up."""
