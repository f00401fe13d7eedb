"""Checked steps to one document model, and that to each format."""
