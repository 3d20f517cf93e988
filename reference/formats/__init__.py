"""Finding model files, and reading and writing each format."""
