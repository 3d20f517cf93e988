#include "character_map.h"

tm_status character_map_build(character_map *map, const tm_normalizer *spec) {
    *map = (character_map){0};
    uint32_t count = spec->unit_count, size = spec->replacements_size;
    if (!count)
        return TM_OK;
    // With whole blocks of 256 units, no byte leads outside from a base that is inside.
    if (count % 256 || !size || spec->replacements[size - 1] || !is_utf8(spec->replacements, size))
        return TM_BAD_MODEL;
    *map = (character_map){duplicate(spec->units, count, sizeof *spec->units),
                           duplicate(spec->replacements, size, 1), count, size,
                           base_after(0, spec->units[0])};
    return map->units && map->replacements ? TM_OK : TM_NO_MEMORY;
}

void character_map_free(character_map *map) {
    tm_free(map->units);
    tm_free(map->replacements);
}

static bool follow(const character_map *map, uint32_t *base, uint8_t byte) {
    uint32_t place = *base ^ byte;
    if (place >= map->unit_count || (map->units[place] & (IS_VALUE | 0xFF)) != byte)
        return false;
    *base = base_after(place, map->units[place]);
    return true;
}

bool has_longer_rule(const character_map *map, const uint8_t *text, size_t length, bool next[256]) {
    uint32_t base = map->root;
    for (size_t at = 0; at < length; at++)
        if (!follow(map, &base, text[at]))
            return false;
    bool found = false;
    for (int byte = 0; byte < 256; byte++) {
        uint32_t after = base;
        if (follow(map, &after, byte))
            found = next[byte] = true;
    }
    return found;
}
