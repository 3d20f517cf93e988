"""Compare the kind `tekken` with mistral-common, on that package's own files and on later forms."""

import argparse
import json
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from comparing import compare, lines_of, sample_of
from mistral_common.tokens.tokenizers.base import SpecialTokenPolicy, TokenizerVersion
from mistral_common.tokens.tokenizers.tekken import Tekkenizer

from tokenmirror import fast, reference


def models(scratch: Path) -> Iterator[tuple[Path, bool]]:
    """Yield each file, and whether it is a real one. The others are a real one in each version."""
    real = sorted(Path(str(files("mistral_common") / "data")).glob("tekken*.json"))
    yield from ((path, True) for path in real)
    fields = json.loads(real[0].read_bytes())
    del fields["vocab"][5000:]
    names = ["<unk>", "</s>", "[THINK]", "<s>"]
    listed = [{"rank": i, "token_str": name, "is_control": True} for i, name in enumerate(names)]
    for version in TokenizerVersion:
        fields["config"] |= {"version": version.value, "default_vocab_size": 4000}
        fields["special_tokens"] = listed if version > TokenizerVersion.v7 else None
        (path := scratch / f"tekken-{version.value}.json").write_text(json.dumps(fields))
        yield path, False


def compare_model(path: Path, corpora: dict[str, list[str]]) -> None:
    oracle, slow, quick = Tekkenizer.from_file(path), reference.load(path), fast.load(path)
    special = {oracle.id_to_piece(id_): id_ for id_ in oracle.special_ids}
    facts = quick.special_tokens, quick.vocab_size, quick.eos_id
    assert facts == (special, oracle.n_words, oracle.eos_id), path

    def expected(text: str) -> Any:
        ids = oracle.encode(text, bos=True, eos=False)
        return ids, oracle.decode(ids[::2], SpecialTokenPolicy.KEEP)

    def ours(half: Any) -> Any:
        return lambda text: (ids := half.encode(text, add_special=True), half.decode(ids[::2]))

    for name, lines in corpora.items():
        sides = {"mistral-common": expected, "fast": ours(quick)}
        compare(f"{path.name}, {name}", sides, lines)
        compare(f"{path.name}, {name}", sides | {"reference": ours(slow)}, lines[::10])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="UTF-8 files")
    corpora = {path.stem: sample_of(lines_of(path)) for path in parser.parse_args().corpora}
    few = {"a sample": [line for lines in corpora.values() for line in lines[::100]]}
    with TemporaryDirectory() as scratch:
        for path, is_real in models(Path(scratch)):
            compare_model(path, corpora if is_real else few)


if __name__ == "__main__":
    main()
