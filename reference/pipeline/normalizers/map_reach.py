"""Which characters the rules of a SentencePiece character map can touch, whatever stands around."""

from collections import defaultdict

from ...algorithms.character_map import ENDS_RULE, CharacterMap


class MapReach:
    def __init__(self, rules: CharacterMap) -> None:
        self._rules = rules
        steps_from = rules.steps_by_base()
        # The array is padded with steps that no walk from the root can take.
        self._steps_for: defaultdict[int, set[int]] = defaultdict(set)
        bases = [rules.base_after(0)]
        while bases:
            for place in steps_from.pop(bases.pop(), ()):
                self._steps_for[rules.units[place] & 0xFF].add(place)
                bases.append(rules.base_after(place))

    def may_end_rule(self, character: str) -> bool:
        units = self._rules.units
        return any(units[place] & ENDS_RULE for steps in self._walk(character) for place in steps)

    def may_be_in_rule(self, character: str) -> bool:
        return bool(self._walk(character)[-1]) or self.may_end_rule(character)

    def always_gives(self, character: str) -> str | None:
        """Return the character's replacement, if it has a rule of its own and is in no other."""
        data = character.encode(errors="surrogatepass")
        rule = self._rules.longest_rule(data, 0)
        only_from_root = len(self._steps_for[data[0]]) == 1
        is_alone = only_from_root and not self._rules.starts_longer_rule(data)
        return rule.replacement if rule and rule.end == len(data) and is_alone else None

    def _walk(self, character: str) -> list[set[int]]:
        """Return, for each byte, the steps that can read it, from any node on."""
        first, *others = character.encode(errors="surrogatepass")
        walk = [self._steps_for[first]]
        for byte in others:
            onward = {self._rules.base_after(place) ^ byte for place in walk[-1]}
            walk.append(onward & self._steps_for[byte])
        return walk
