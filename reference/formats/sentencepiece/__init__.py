"""The kind `sentencepiece`: a `.model` file, encoded as the sentencepiece library does."""

from ...algorithms.normalize import SPACE_MARK
from ...algorithms.unigram import float32
from ...pipeline import AddedTokens, Entry, Pipeline, Template, decoders, models
from ...pipeline.models.unigram import UNKNOWN_PENALTY
from ...pipeline.normalizers import SentencePieceNormalizer
from ...pipeline.post_processors import FuseUnknown
from ...pipeline.pre_tokenizers import Split
from ..model_file import Files
from .file import SentencePieceFile, read_sentencepiece
from .proto import Algorithm, PieceType

LARGEST_FLOAT32 = 3.4028234663852886e38


def read(files: Files, corrected: bool) -> Pipeline:
    """`corrected` changes nothing: ExLlama's quirks all lie in its own methods."""
    return sentencepiece_pipeline(read_sentencepiece(files["tokenizer.model"]))


def sentencepiece_pipeline(file: SentencePieceFile) -> Pipeline:
    special = file.ids_of_type(PieceType.CONTROL, PieceType.UNKNOWN)
    unknown_id = file.types.index(PieceType.UNKNOWN) if PieceType.UNKNOWN in file.types else None
    byte_ids = file.ids_of_type(PieceType.BYTE)
    fallback = models.Fallback(
        None if unknown_id is None else Entry(file.pieces[unknown_id], unknown_id),
        [Entry(piece, byte_ids[piece]) for piece in models.BYTE_PIECES if file.byte_fallback],
    )
    printed: dict[int, decoders.Fragment] = dict.fromkeys(special.values(), "")
    printed |= {id_: bytes([int(piece[3:5], 16)]) for piece, id_ in byte_ids.items()}
    if unknown_id is not None and file.unknown_surface:
        printed[unknown_id] = file.unknown_surface.encode()  # as bytes, so that its `▁` stays
    bos_id = file.control_id(file.bos_piece)
    fusing = () if unknown_id is None or file.byte_fallback else (FuseUnknown(unknown_id),)
    return Pipeline(
        added_tokens=AddedTokens.special(special),
        normalizers=(SentencePieceNormalizer(file.normalizer),),
        pre_tokenizers=(Split.before(SPACE_MARK),) if file.algorithm == Algorithm.WORD else (),
        model=_model(file, fallback),
        post_processors=fusing,
        template=Template(() if bos_id is None else (Entry(file.bos_piece, bos_id),)),
        decoders=_decoders(file),
        printed=printed,
        reserved=tuple(Entry(*item) for item in file.ids_of_type(PieceType.UNUSED).items()),
        special_tokens=special,
        eos_id=file.control_id(file.eos_piece),
    )


def _model(file: SentencePieceFile, fallback: models.Fallback) -> models.Model:
    vocab = file.ids_of_type(PieceType.NORMAL, PieceType.USER_DEFINED)
    match file.algorithm:
        case Algorithm.UNIGRAM:
            normal = map(file.scores.__getitem__, file.ids_of_type(PieceType.NORMAL).values())
            unknown_score = float32(min(normal, default=LARGEST_FLOAT32) - UNKNOWN_PENALTY)
            scores = list(file.scores)
            for piece, id_ in file.ids_of_type(PieceType.USER_DEFINED).items():
                scores[id_] = float32(0.1 * (len(piece.encode()) - 1))
            return models.UnigramModel(
                vocab, scores, unknown_score, precise=False, fallback=fallback
            )
        case Algorithm.BPE | Algorithm.CHAR:
            types = (PieceType.NORMAL, PieceType.UNUSED) if file.algorithm == Algorithm.BPE else ()
            merged = {piece: file.scores[id_] for piece, id_ in file.ids_of_type(*types).items()}
            return models.ScoredBpeModel(vocab, merged, file.normalizer.symbols, fallback=fallback)
        case Algorithm.WORD:
            return models.WordLevelModel(vocab, fallback=fallback)


def _decoders(file: SentencePieceFile) -> tuple[decoders.Decoder, ...]:
    adds, collapses = file.normalizer.add_space, file.normalizer.collapse_spaces
    usual = decoders.UnmarkSpaces(drops_one=adds, drops_all=collapses), decoders.Utf8("each byte")
    return (*usual, decoders.Denormalize(file.denormalizer)) if file.denormalizer else usual
