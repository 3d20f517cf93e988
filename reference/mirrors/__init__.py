"""The source tokenizers' own interfaces, quirks included, on top of an engine."""
