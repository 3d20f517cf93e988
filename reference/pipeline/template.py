"""What `add_special` puts around a text, such as BERT's `[CLS]` and `[SEP]`."""

from dataclasses import dataclass

from .tokens import Entry, Token


@dataclass(frozen=True)
class Template:
    before: tuple[Entry, ...] = ()
    after: tuple[Entry, ...] = ()

    def around(self, tokens: list[Token], text_length: int) -> list[Token]:
        """What is added stands for no characters, at the start or at the end of the text."""
        before = (Token(*entry, 0, 0) for entry in self.before)
        after = (Token(*entry, text_length, text_length) for entry in self.after)
        return [*before, *tokens, *after]
