// The twin of `_check` in reference/algorithms/character_map.py, which is a third of the time that
// T5 takes to load. It only tells whether the map is sound: the reference says what is wrong.
#include "normalizers/character_map.h"

enum { UNSEEN, DEEPEST = 64 }; // real rules are far shorter, and the reference takes any others
enum { BLOCK = 256 };          // units; all the children of a node lie in one block

static bool has_value(const character_map *map, uint32_t base) {
    uint32_t start = map->units[base] & ~IS_VALUE;
    return start < map->replacements_size && !continues_character(map->replacements[start]);
}

typedef struct {
    character_map map;
    uint8_t *depths; // for each node that is known to be sound, the greatest depth at which it is
    // For each unit, the low byte of the base that its label would have come from. A node's
    // children are thus found by one search of its block, and not by trying each byte.
    uint8_t *parents;
} check;

static bool is_sound_after(const check *it, uint32_t place, uint8_t depth) {
    const character_map *map = &it->map;
    uint32_t unit = map->units[place], base = base_after(place, unit);
    if (base >= map->unit_count || depth > DEEPEST || (unit & ENDS_RULE && !has_value(map, base)))
        return false;
    if (it->depths[base] >= depth)
        return true;
    const uint8_t *at = it->parents + base / BLOCK * BLOCK, *end = at + BLOCK;
    for (; (at = memchr(at, base % BLOCK, end - at)); at++) {
        uint32_t child = at - it->parents;
        if (!(map->units[child] & IS_VALUE) && !is_sound_after(it, child, depth + 1))
            return false;
    }
    it->depths[base] = it->depths[base] > depth ? it->depths[base] : depth;
    return true;
}

tm_status tm_check_character_map(tm_tables given) {
    tables tables = {.given = given};
    character_map map = read_character_map(&tables);
    require(&tables, map.unit_count);
    TRY(tables_checked(&tables));
    uint8_t *memory = allocate_zeroed(map.unit_count, 2);
    if (!memory)
        return TM_NO_MEMORY;
    check it = {map, .depths = memory, .parents = memory + map.unit_count};
    for (uint32_t place = 0; place < map.unit_count; place++)
        it.parents[place] = map.units[place] ^ place;
    bool is_sound = is_sound_after(&it, 0, UNSEEN + 1);
    tm_free(memory);
    return is_sound ? TM_OK : TM_BAD_MODEL;
}
