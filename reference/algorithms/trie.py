"""A trie: a tree with one step for each character, which finds all words that start at a place.

The walk ends as soon as no word continues, so its cost does not grow with the number of words.

>>> trie = Trie(["a", "an", "and", "ant"])
>>> list(trie.matches("band", 1))
['a', 'an', 'and']
>>> trie.longest("band", 1), trie.longest("band", 0)
('and', None)
"""

from collections.abc import Iterable, Iterator
from typing import Any, AnyStr, Generic

_WORD = None  # the key under which a node holds the word that ends there


class Trie(Generic[AnyStr]):
    def __init__(self, words: Iterable[AnyStr]) -> None:
        self._root: dict[Any, Any] = {}
        for word in words:
            node = self._root
            for character in word:
                node = node.setdefault(character, {})
            node[_WORD] = word

    def matches(self, text: AnyStr, start: int) -> Iterator[AnyStr]:
        """Yield the words that start at `text[start]`, the shortest first."""
        node = self._root
        for place in range(start, len(text)):
            if text[place] not in node:
                return
            node = node[text[place]]
            if _WORD in node:
                yield node[_WORD]

    def longest(self, text: AnyStr, start: int) -> AnyStr | None:
        return max(self.matches(text, start), key=len, default=None)
