"""Writing a Pipeline as a tokenizer.json of version 1.0, which `tokenizers` 0.2x and 1.0 open.

It needs only the stages, so a pipeline that was built in code is written like any other:

>>> from ....pipeline import Pipeline, decoders, models
>>> model = models.BpeModel({"a": 0, "b": 1, "ab": 2}, {("a", "b"): 0})
>>> file = write(Pipeline(model=model, decoders=(decoders.JoinWithSpaces(),)))
>>> file.json_object()["model"]["merges"]
[['a', 'b']]
"""

import json
from operator import itemgetter

from ....pipeline import Pipeline
from ...file_names import TOKENIZER_JSON
from ...folder.tokens import added_tokens_of, described
from ...model_file import ModelFile
from .components import InexpressibleError, Json, write_decoder, write_normalizer, write_template
from .equivalents import in_the_formats_terms
from .exactness import check_read_back
from .models import write_model
from .pre_tokenizers import write_pre_tokenizer

__all__ = ["InexpressibleError", "describe", "write"]


def write(pipeline: Pipeline) -> ModelFile:
    """Return a file with the same ids for every text, and the same text for all ids, or raise."""
    pipeline = in_the_formats_terms(pipeline)
    text = json.dumps(describe(pipeline), ensure_ascii=False, separators=(",", ":"))
    try:
        file = ModelFile(TOKENIZER_JSON, text.encode())
    except UnicodeEncodeError:
        raise InexpressibleError("a piece with a lone surrogate") from None
    check_read_back(pipeline, file)
    return file


def describe(pipeline: Pipeline) -> Json:
    """Give each stage as the component of its name, without checking that the two agree."""
    if pipeline.post_processors:
        raise InexpressibleError(pipeline.post_processors[0])
    tokens = map(described, added_tokens_of(pipeline).values())
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": sorted(tokens, key=itemgetter("id")),
        "normalizer": write_normalizer(pipeline.normalizers),
        "pre_tokenizer": write_pre_tokenizer(pipeline.pre_tokenizers),
        "post_processor": write_template(pipeline.template),
        "decoder": write_decoder(pipeline.decoders),
        "model": write_model(pipeline),
    }
