// The twin of reference/algorithms/character_map.py, which explains the format.
//
// Any units are safe here: each step and each value is checked as it is used.
#ifndef TM_CHARACTER_MAP_H
#define TM_CHARACTER_MAP_H

#include "runtime/tables.h"

enum { LONGEST_RULE = 1024, ENDS_RULE = 1 << 8 };
#define IS_VALUE 0x80000000u

typedef struct {
    const uint32_t *units;
    const uint8_t *replacements;
    uint32_t unit_count, replacements_size, root; // with no units, there is no rule
} character_map;

// What `used` bytes of a text become.
typedef struct {
    const uint8_t *bytes;
    uint32_t length, used;
} rule_match;

// Reads the tables units and replacements.
character_map read_character_map(tables *tables);

// Whether some rule may start with this text and go on. Marks each byte that it could go on with.
bool has_longer_rule(const character_map *map, const uint8_t *text, size_t length, bool next[256]);

ALWAYS_INLINE uint32_t base_after(uint32_t place, uint32_t unit) {
    return place ^ (unit >> 10 << (unit >> 6 & 8));
}

// `used` is 0 if no rule fits.
ALWAYS_INLINE rule_match longest_rule(const character_map *map, const uint8_t *text, size_t room) {
    uint32_t base = map->root, used = 0, value_at = 0;
    for (size_t at = 0; at < smaller(room, LONGEST_RULE) && base < map->unit_count; at++) {
        uint32_t place = base ^ text[at], unit = map->units[place];
        if ((unit & (IS_VALUE | 0xFF)) != text[at])
            break;
        base = base_after(place, unit);
        if (unit & ENDS_RULE)
            used = at + 1, value_at = base;
    }
    if (!used || value_at >= map->unit_count)
        return (rule_match){0};
    uint32_t start = map->units[value_at] & ~IS_VALUE, length = 0;
    if (start >= map->replacements_size || continues_character(map->replacements[start]))
        return (rule_match){0};
    while (map->replacements[start + length])
        length++;
    return (rule_match){map->replacements + start, length, used};
}

#endif
