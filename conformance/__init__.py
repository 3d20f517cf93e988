"""The conformance kit: point it at a tokenizer and get the smallest inputs that it gets wrong.

`tokenmirror check` is the same on the command line. Only the names listed here are public.

search.py runs one check, in these steps:

    inputs/        makes *cases*: texts, and lists of ids to decode
    compare.py     puts each to the *judge*, which is the reference, and to one of the candidates/
    differences/   takes a *mismatch* of their answers apart, as one input may show several faults
    witness.py     shrinks the input for as long as it shows the same difference
    diagnosis/     names the *fault*, and the stage at which it probably lies
    findings.py    keeps one *finding* for each fault, which a baseline/ may accept as known
    reports/       writes them out
"""

from .assertion import assert_conforms

__all__ = ["assert_conforms"]
