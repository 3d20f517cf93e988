"""Regular expressions, as `tokenizers` and tiktoken run them.

    text → parse → tree → program → determinize → automaton    two table look-ups a character
                             └────→ backtrack                  for what the tables cannot hold

Start at pattern.py.
"""

from .pattern import Pattern

__all__ = ["Pattern"]
