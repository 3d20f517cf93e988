"""What transformers' classes do to a model's ids, beyond what the model's own files say.

The names are as in `FolderSettings.class_name`.
"""


def _by_name(effects: dict[str, str]) -> dict[str, str]:
    return {name: effect for effect, names in effects.items() for name in names.split()}


_TEMPLATE = "puts other tokens around a text"

SENTENCEPIECE = _by_name(
    {
        "gives the pieces other ids": "xlmroberta xlmrobertaxl xmod camembert mbart mbart50 nllb "
        "m2m100 marian pegasus xglm plbart bartpho seamlessm4t speech2text mluke layoutxlm",
        "changes the text first, and " + _TEMPLATE: "albert xlnet fnet rembert siglip",
        _TEMPLATE: "t5 mt5 umt5 longt5 debertav2 bigbird barthez udop speecht5",
    }
)
BYTE_BPE = _by_name(
    {
        "splits words in another way": "qwen2 qwen2moe qwen3 qwen3moe qwen35 clip openaigpt xlm "
        "flaubert herbert biogpt fsmt ctrl blenderbotsmall",
        _TEMPLATE: "roberta bart longformer led mvp luke deberta layoutlmv3 blenderbot whisper",
    }
)
WORDPIECE = _by_name(
    {
        "splits words in another way": "bertjapanese roformer bertweet phobert esm cpmant "
        "gptneoxjapanese",
        _TEMPLATE: "splinter tapas",
    }
)
CPM = _by_name({"reads the vocabulary as BERT's, the kind wordpiece": "bert"})

EOS = _by_name({"</s>": "roberta bart longformer led mvp luke layoutlmv3"})
"""Their vocabulary has an `<|endoftext|>` too, which would else be taken for the EOS."""
