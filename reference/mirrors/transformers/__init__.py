"""Our engines as the backend of transformers' fast tokenizers. reference/transformers.py uses this.

Such a tokenizer hands its texts to a `tokenizers.Tokenizer` of version 0.23, its *backend*.

    backend.py       takes over that object's encoding and decoding
    accelerated.py   keeps up with a backend that transformers built, which description.py reads
    own_model.py     makes a backend for a model that only tokenmirror reads
    departures.py    keeps the ids of a tokenizer.json from which a class would depart
    sequences.py     the texts of one call, encoded
    layout.py        truncation, the template and padding, by the rules of 0.23
    encoding.py      the rows that come back
"""
