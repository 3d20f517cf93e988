"""Reading a fuzzer's bytes as choices and texts."""

# What some engine treats in a way of its own.
FRAGMENTS = [
    *"abc \n\t\r\0'1.%#▁▂▃éßﬁﷺ\u0301\u3000\xa0\x85\ufffd\ufeff\ud800🦊\U0010ffff的我们研究生命鑫",
    *["  ", "\r\n", "'s", "'ll", "##", " the", "ing", "if", "12", "<s>", "<unk>", "<|endoftext|>"],
    *"Z/ſİΣǅ한\u1112\u1161\u11ab\u0323\u0345\u0600\u0915\u094d\u200d\u0f73\U0001f1e9",
    *["'LL", "</s>", "<mask>", "<tool>", "[SEP]", "zé"],
]
LONGEST_TEXT = 9000  # over two of the core's windows


class Choices:
    """When the bytes run out, every choice is the first."""

    def __init__(self, data):
        self._data, self._at = data, 0

    def take(self, count):
        self._at += count
        return self._data[self._at - count : self._at]

    def below(self, limit):
        return int.from_bytes(self.take(((limit - 1).bit_length() + 7) // 8)) % limit

    def flag(self):
        return bool(self.below(2))

    def pick(self, options):
        return options[self.below(len(options))]

    def several(self, make, most):
        return [make() for _ in range(self.below(most + 1))]

    def word(self, alphabet, longest=4):
        return "".join(self.pick(alphabet) for _ in range(1 + self.below(longest)))

    def text(self, alphabet=FRAGMENTS):
        """Repeats are cheap to ask for, so that short inputs reach the edges of windows."""

        def part():
            kind = self.below(128)
            if kind < 24:
                return self.take(self.below(24)).decode(errors="ignore")
            word = self.word(alphabet, 6)
            if kind < 112:
                return word
            return word * self.below(70) if kind != 120 else (word * 4200)[: 3968 + self.below(256)]

        return "".join(self.several(part, 7))[:LONGEST_TEXT]

    def damaged(self, data):
        """Overwrite, insert and cut."""
        data = bytearray(data)
        for _ in range(self.below(5)):
            at, kind = self.below(len(data) + 1), self.below(8)
            if kind < 3 and at < len(data):
                data[at] ^= 1 << self.below(8)
            elif kind < 6:
                new = self.take(1 + self.below(4))
                data[at : at + len(new)] = new
            else:
                data[at : at + self.below(256) ** 2] = self.take(self.below(4))
        return bytes(data)
