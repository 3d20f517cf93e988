#include "normalizers/character_map.h"

character_map read_character_map(tables *tables) {
    character_map map = {0};
    substring replacements = read_text(tables, "replacements");
    map.units = read_array(tables, "units", sizeof *map.units, &map.unit_count);
    map.replacements = replacements.bytes;
    map.replacements_size = replacements.length;
    if (map.unit_count) {
        // With whole blocks of 256 units, no byte leads outside from a base that is inside.
        require(tables, map.unit_count % 256 == 0);
        require(tables, replacements.length && !replacements.bytes[replacements.length - 1]);
        map.root = base_after(0, map.units[0]);
    }
    return map;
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
