"""The report record, and a renderer for each format."""
