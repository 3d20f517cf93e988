"""The conformance kit: point it at a tokenizer and get the smallest inputs that it gets wrong.

`tokenmirror check` is the same on the command line. Only the names listed here are public.
"""

from .assertion import assert_conforms

__all__ = ["assert_conforms"]
