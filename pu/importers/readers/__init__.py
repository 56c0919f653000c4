"""Reading the containers that exports come in: zip files, folders, CSV and JSON."""
