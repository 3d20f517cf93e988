"""Which special token has which role, such as padding, where no settings file says so."""

from collections.abc import Container

from ...pipeline import Template

ROLES = ("bos", "eos", "unk", "sep", "pad", "cls", "mask")
"""In the order in which transformers adds their tokens."""
USUAL_SPELLINGS = {
    "bos_token": ("<|startoftext|>", "<s>", "<|begin_of_text|>", "<bos>"),
    "unk_token": ("[UNK]", "<unk>"),
    "pad_token": ("<|pad|>", "[PAD]", "<pad>", "<|padding|>"),
    "mask_token": ("[MASK]", "<mask>"),
    "sep_token": ("[SEP]", "<sep>"),
    "cls_token": ("[CLS]", "<cls>"),
}
"""The EOS is not here, since a pipeline knows its own."""


def usual_roles(special: Container[str]) -> dict[str, str]:
    """Give each role to the first of its usual spellings that is a special token.

    >>> usual_roles(["<pad>", "<tool>"])
    {'pad_token': '<pad>'}
    """
    return {
        role: spelling
        for role, spellings in USUAL_SPELLINGS.items()
        for spelling in reversed(spellings)  # so that the first stays
        if spelling in special
    }


def input_names(template: Template) -> dict[str, list[str]]:
    """Return the setting that makes transformers give type ids, for a model such as BERT."""
    needs_types = template.after and any(slot.type_id for slot in template.pair or ())
    names = ["input_ids", "token_type_ids", "attention_mask"]
    return {"model_input_names": names} if needs_types else {}
