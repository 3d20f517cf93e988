"""Finding model files, and reading each format into a Pipeline."""
