"""The page where the owner audits the archive, and an invented archive to try it on."""
