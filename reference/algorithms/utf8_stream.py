r"""Decoding UTF-8 that arrives a few bytes at a time.

A piece may hold only part of a character. Those bytes wait, but no longer than they could still
become one.

>>> stream = Utf8Stream("replace")
>>> [stream.push(data) for data in (b"caf\xc3", b"\xa9", b"\xe4\xb8", b"!")]
['caf', 'é', '', '�!']
"""

import codecs


class Utf8Stream:
    def __init__(self, errors: str) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors)

    def push(self, data: bytes) -> str:
        text = self._decoder.decode(data)
        waiting, _ = self._decoder.getstate()
        # Python also keeps the start of a surrogate waiting, which can only ever be an error.
        return text + self.flush() if b"\xed\xa0" <= waiting < b"\xee" else text

    def flush(self) -> str:
        return self._decoder.decode(b"", final=True)
