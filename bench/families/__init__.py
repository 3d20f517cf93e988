"""The tables, one module a family of tokenizers. Every module here is found by itself."""
