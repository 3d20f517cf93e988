"""The tokenizers that are put to the test, and how the kit talks to them."""
