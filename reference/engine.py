"""An engine runs a pipeline. This one runs each stage's own Python, and `fast` has a twin in C."""

from collections.abc import Iterable, Sequence

from .batch import Batch, batch_of
from .ids import Ids, ids_among
from .pipeline import Pipeline, Token
from .pipeline.decoders import Chain


class Engine:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline

    def encode(
        self, text: str, parse_special: bool = False, add_special: bool = False
    ) -> list[int]:
        return self._ids_of(self.tokens(text, parse_special, add_special))

    def pieces(
        self, text: str, parse_special: bool = False, add_special: bool = False
    ) -> list[str]:
        """Return the text's pieces, whether or not they have ids."""
        return [token.piece for token in self.tokens(text, parse_special, add_special)]

    def count(self, text: str, parse_special: bool = False, add_special: bool = False) -> int:
        return len(self.encode(text, parse_special, add_special))

    def encode_batch(
        self,
        texts: Sequence[str],
        threads: int | None = None,
        parse_special: bool = False,
        add_special: bool = False,
    ) -> Batch:
        return batch_of([self.encode(text, parse_special, add_special) for text in texts])

    def encode_bytes(self, text: bytes) -> list[int]:
        """Encode text that need not be UTF-8. Only SentencePiece's normalizer can read that."""
        return self._ids_of(self.pipeline.tokens(text.decode(errors="surrogateescape")))

    def decode(self, ids: Ids, refused: tuple[type, ...] = ()) -> str:
        """Run the decoders' stream to its end. `refused` is as in `ids_among`."""
        pipeline, stream = self.pipeline, Chain(self.pipeline.decoders)
        known = ids_among(pipeline.piece_of, ids, refused)
        return "".join([stream.push(pipeline.fragment_of(id_)) for id_ in known]) + stream.flush()

    def tokens(
        self, text: str, parse_special: bool, add_special: bool, *, traced: bool = False
    ) -> list[Token]:
        return self.pipeline.tokens(
            self.checked(text), parse_special=parse_special, add_special=add_special, traced=traced
        )

    def checked(self, text: str) -> str:
        """Return the text as a plain `str`, or raise if the pipeline does not take it."""
        text = plain_text(text)
        if not self.pipeline.takes_surrogates:
            text.encode()
        return text

    def _ids_of(self, tokens: Iterable[Token]) -> list[int]:
        ids = []
        for token in tokens:
            if token.id is None:
                raise self.pipeline.model.missing(token.piece)
            ids.append(token.id)
        return ids


def plain_text(text: object) -> str:
    """A subclass of `str` may override any method, so only its characters are taken."""
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    return str.__str__(text)
