"""Holding `fast`'s spans, word ids and offsets to the reference's."""

import warnings
from contextlib import contextmanager


@contextmanager
def python_allowed():
    """Some made-up models can be traced only in Python, which `fast` warns of."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "C cannot find this model's spans")
        yield


def columns(batch):
    names = "ids", "offsets", "sources", "type_ids", "spans", "word_ids"
    arrays = {name: getattr(batch, name) for name in names}
    return {
        name: (a.dtype.name, a.shape, a.tolist()) for name, a in arrays.items() if a is not None
    }


def traced(tokenizer, text, **options):
    """Return all that tracing tells of a text."""
    with python_allowed():
        return (
            tokenizer.spans(text, **options),
            columns(tokenizer.encode_batch([text, ""], spans=True, **options)),
            columns(tokenizer._engine.trace_batch([text], as_tokenizers=True, **options)),
        )


def truncated_by_definition(tokenizer, text, n, **options):
    with python_allowed():
        ends = [0, *(end for _, end in tokenizer.spans(text, **options)[:n]), len(text)]
    return text[: max(end for end in ends if tokenizer.count(text[:end], **options) <= n)]
