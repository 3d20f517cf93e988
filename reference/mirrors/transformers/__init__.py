"""Our engines as the backend of transformers' fast tokenizers. reference/transformers.py uses this.

Such a tokenizer hands its texts to a `tokenizers.Tokenizer` of version 0.23, its *backend*.

    backend.py       takes over that object's encoding and decoding
    sequences.py     the texts of one call, encoded
    layout.py        truncation, the template and padding, by the rules of 0.23
    encoding.py      the rows that come back

For a backend that transformers built:

    accelerate.py    puts ours into a tokenizer
    description.py   reads the backend into a Pipeline
    accelerated.py   keeps up with later changes, some of which assignments.py reports
    surfaces.py      the tokens that 0.23 spells as their text
    openings.py      the texts that only 0.23 can start rightly

For `TokenmirrorTokenizer`, which is in wrapper.py:

    loading.py       decides whether transformers or `load` reads a folder
    common.py        the methods that it has either way
    adopting.py      takes over the tokenizer that transformers has read
    departures.py    keeps the ids of a tokenizer.json from which a class would depart
    wrapping.py      wraps the tokenizer that `load` has read
    own_model.py     makes a backend for a model that only tokenmirror reads
"""
