// The twin of `_check` in reference/algorithms/character_map.py, which is a third of the time that
// T5 takes to load. It only tells whether the map is sound: the reference says what is wrong.
#include "normalizers/character_map.h"

enum { UNSEEN, DEEPEST = 64 }; // real rules are far shorter, and the reference takes any others

static bool has_value(const character_map *map, uint32_t base) {
    uint32_t start = map->units[base] & ~IS_VALUE;
    return start < map->replacements_size && !continues_character(map->replacements[start]);
}

// `depths` has, for each node that is known to be sound, the greatest depth at which it is.
static bool is_sound_after(const character_map *map, uint32_t place, uint8_t depth,
                           uint8_t *depths) {
    uint32_t unit = map->units[place], base = base_after(place, unit);
    if (base >= map->unit_count || depth > DEEPEST || (unit & ENDS_RULE && !has_value(map, base)))
        return false;
    for (uint32_t byte = 0; byte < 256 && depths[base] < depth; byte++)
        if ((map->units[base ^ byte] & (IS_VALUE | 0xFF)) == byte &&
            !is_sound_after(map, base ^ byte, depth + 1, depths))
            return false;
    depths[base] = depths[base] > depth ? depths[base] : depth;
    return true;
}

tm_status tm_check_character_map(tm_tables given) {
    tables tables = {.given = given};
    character_map map = read_character_map(&tables);
    require(&tables, map.unit_count);
    TRY(tables_checked(&tables));
    uint8_t *depths = allocate_zeroed(map.unit_count, sizeof *depths);
    if (!depths)
        return TM_NO_MEMORY;
    bool is_sound = is_sound_after(&map, 0, UNSEEN + 1, depths);
    tm_free(depths);
    return is_sound ? TM_OK : TM_BAD_MODEL;
}
