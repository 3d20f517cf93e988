"""What a `Tokenizer` is made from, and how that is kept in a pickle or a folder.

A Pipeline is never stored. Its model's files are, so a later release can read them in its own way.

    source.py      `Source`: the files and the options from which a tokenizer is read
    additions.py   the tokens that `with_tokens` has added since
    finding.py     from the arguments of `load` to a Source
    saving.py      writing a folder
    saved.py       finding the Source in such a folder again
    pickling.py    the version stamp on all that is stored
"""
