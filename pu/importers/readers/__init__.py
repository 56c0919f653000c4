"""Reading the containers that exports come in: zip files, folders, text, CSV and JSON."""
