#include "normalizers/code_table.h"

typedef struct {
    uint32_t start, end, entry;
} range;

// Gives each block that a range touches a number of its own. Returns how many there are, with 0.
static size_t number_blocks(uint16_t *blocks, const range *ranges, size_t count) {
    size_t used = 1;
    for (const range *each = ranges; each < ranges + count; each++)
        for (size_t i = each->start / CODES_IN_BLOCK; i * CODES_IN_BLOCK < each->end; i++)
            if (!blocks[i])
                blocks[i] = used++;
    return used;
}

static void fill(code_table *table, range range) {
    for (size_t code = range.start, count; code < range.end; code += count) {
        size_t block = table->blocks[code / CODES_IN_BLOCK], offset = code % CODES_IN_BLOCK;
        uint16_t *entries = table->entries + block * CODES_IN_BLOCK + offset;
        count = smaller(range.end - code, CODES_IN_BLOCK - offset);
        for (size_t i = 0; i < count; i++)
            entries[i] |= range.entry;
    }
}

tm_status read_code_table(code_table *table, tables *tables, const char *name, size_t most) {
    uint32_t numbers;
    const range *ranges = read_array(tables, name, sizeof(uint32_t), &numbers);
    size_t count = numbers / 3;
    require(tables, numbers % 3 == 0);
    for (const range *each = ranges; each < ranges + count; each++)
        require(tables, each->start < each->end && each->end <= CODE_POINTS);
    TRY(tables_checked(tables));

    if (!(table->blocks = allocate_zeroed(CODE_POINTS / CODES_IN_BLOCK, sizeof *table->blocks)))
        return TM_NO_MEMORY;
    size_t size = number_blocks(table->blocks, ranges, count) * CODES_IN_BLOCK;
    if (!(table->entries = allocate_zeroed(size, sizeof *table->entries)))
        return TM_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        fill(table, ranges[i]);

    uint16_t highest = 0;
    for (size_t i = 0; i < size; i++)
        highest = table->entries[i] > highest ? table->entries[i] : highest;
    require(tables, highest <= most);
    return tables_checked(tables);
}

void free_code_table(code_table *table) {
    tm_free(table->blocks);
    tm_free(table->entries);
}
