#include "patterns/classes.h"

typedef struct {
    const uint32_t *starts;
    const uint8_t *classes;
    uint32_t count, class_count;
} runs;

static uint32_t run_stop(const runs *given, size_t run) {
    return run + 1 < given->count ? given->starts[run + 1] : CODE_POINTS;
}

static tm_status read_runs(runs *given, tables *tables) {
    given->starts = read_array(tables, "run_starts", sizeof *given->starts, &given->count);
    given->classes = read_sized(tables, "run_classes", 1, given->count);
    require(tables, given->count && !given->starts[0]);
    TRY(tables_checked(tables));
    for (size_t run = 0; run < given->count; run++)
        require(tables, given->starts[run] < run_stop(given, run) &&
                            given->classes[run] < given->class_count);
    return tables_checked(tables);
}

// The first pages are one for each class. Returns how many pages there are in all.
static size_t assign_pages(class_table *table, const runs *given) {
    size_t count = given->class_count;
    for (size_t page = 0, run = 0; page < CODE_POINTS / CLASS_PAGE; page++) {
        while (run_stop(given, run) <= page * CLASS_PAGE)
            run++;
        bool is_mixed = run_stop(given, run) < (page + 1) * CLASS_PAGE;
        table->page_of[page] = is_mixed ? count++ : given->classes[run];
    }
    return count;
}

ALWAYS_INLINE uint8_t *class_of(const class_table *table, uint32_t code) {
    return &table->pages[table->page_of[code / CLASS_PAGE] * CLASS_PAGE + code % CLASS_PAGE];
}

tm_status read_class_table(class_table *table, tables *tables, uint32_t class_count) {
    runs *given = &(runs){.class_count = class_count};
    TRY(read_runs(given, tables));
    if (!(table->pages = allocate(assign_pages(table, given), CLASS_PAGE)))
        return TM_NO_MEMORY;
    for (size_t class = 0; class < given->class_count; class++)
        memset(table->pages + class * CLASS_PAGE, class, CLASS_PAGE);
    for (size_t run = 0; run < given->count; run++) {
        for (uint32_t code = given->starts[run], size; code < run_stop(given, run); code += size) {
            size = smaller(run_stop(given, run) - code, CLASS_PAGE - code % CLASS_PAGE);
            memset(class_of(table, code), given->classes[run], size);
        }
    }
    for (uint32_t first = 0; first < 0xF0; first++) {
        for (uint32_t second = 0; second < 64; second++) {
            character found = read_character((uint8_t[]){first, second, 0}, 3);
            table->page_by_bytes[first][second] = found.width == 3
                                                      ? table->page_of[found.code / CLASS_PAGE]
                                                      : *class_of(table, found.code);
        }
    }
    for (uint32_t code = 0; code < 128; code++)
        table->ascii[code] = *class_of(table, code);
    return TM_OK;
}

void class_table_free(class_table *table) {
    tm_free(table->pages);
}

enum { BLOCK = 64 };

ALWAYS_INLINE bool is_ascii_block(const uint8_t *at) {
    uint64_t all = 0;
    for (int i = 0; i < BLOCK; i += 8)
        all |= load64(at + i);
    return !top_bits(all);
}

ALWAYS_INLINE uint64_t character_starts(const uint8_t *at) {
    uint64_t starts = 0;
    for (int i = 0; i < BLOCK; i += 8)
        starts |= top_bits(~load64(at + i) | load64(at + i) << 1) << i;
    return starts;
}

// With no branch on the width, which in most scripts changes at every space. It reads four bytes.
ALWAYS_INLINE uint8_t class_at(const class_table *table, const uint8_t *at) {
    if (UNLIKELY(at[0] >= 0xF0))
        return *class_of(table, read_character(at, 4).code);
    return table
        ->pages[(size_t)table->page_by_bytes[at[0]][at[1] & 0x3F] * CLASS_PAGE + (at[2] & 0x3F)];
}

size_t classify_text(const class_table *table, const uint8_t *text, uint32_t from, uint32_t stop,
                     uint32_t length, uint32_t *restrict places, uint8_t *restrict classes) {
    size_t count = 0, at = from;
    for (; at + BLOCK + 3 <= stop; at += BLOCK) {
        if (is_ascii_block(text + at)) {
            for (uint32_t i = 0; i < BLOCK; i++)
                places[count + i] = (uint32_t)at + i;
            for (size_t i = 0; i < BLOCK; i++)
                classes[count + i] = table->ascii[text[at + i]];
            count += BLOCK;
            continue;
        }
        for (uint64_t starts = character_starts(text + at); starts; starts &= starts - 1) {
            size_t place = places[count] = at + trailing_zeros64(starts);
            classes[count++] = class_at(table, text + place);
        }
    }
    for (; at < stop; at++) {
        places[count] = at;
        if (text[at] < 0x80)
            classes[count++] = table->ascii[text[at]];
        else if (!continues_character(text[at]))
            classes[count++] = *class_of(table, read_character(text + at, length - at).code);
    }
    return count;
}
