#include "runtime/tables.h"

// What an empty table points to, so that no reader needs to test for NULL.
static const uint64_t nothing[1];

const void *read_array(tables *tables, const char *name, size_t item_size, uint32_t *count) {
    *count = 0;
    for (size_t i = 0; i < tables->given.count; i++) {
        tm_table table = tables->given.items[i];
        if (!table.size || strcmp(table.name, name))
            continue;
        bool fits = (table.size | (uintptr_t)table.items) % item_size == 0 &&
                    table.size / item_size <= UINT32_MAX;
        require(tables, fits);
        *count = fits ? table.size / item_size : 0;
        return fits ? table.items : nothing;
    }
    return nothing;
}

const void *read_sized(tables *tables, const char *name, size_t item_size, size_t count) {
    uint32_t found;
    const void *items = read_array(tables, name, item_size, &found);
    require(tables, found == count);
    return items;
}

static const void *read_scalar(tables *tables, const char *name) {
    uint32_t count;
    const void *items = read_array(tables, name, sizeof *nothing, &count);
    require(tables, count <= 1);
    return items;
}

int64_t read_number(tables *tables, const char *name, int64_t least, int64_t most) {
    int64_t number = load64(read_scalar(tables, name));
    require(tables, least <= number && number <= most);
    return tables->bad ? 0 : number;
}

double read_real(tables *tables, const char *name) {
    double real;
    memcpy(&real, read_scalar(tables, name), sizeof real);
    return real;
}

static const uint32_t *read_numbered(tables *tables, const char *name, bool may_be_none,
                                     uint32_t *count) {
    const uint32_t *pieces = read_array(tables, name, sizeof *pieces, count);
    bool beyond = false;
    for (size_t i = 0, end = *count; i < end; i++)
        beyond |= pieces[i] >= tables->piece_count && !(may_be_none && pieces[i] == NO_PIECE);
    require(tables, !beyond);
    return pieces;
}

const uint32_t *read_pieces(tables *tables, const char *name, uint32_t *count) {
    return read_numbered(tables, name, false, count);
}

const uint32_t *read_byte_pieces(tables *tables, const char *name) {
    uint32_t count;
    const uint32_t *pieces = read_numbered(tables, name, true, &count);
    require(tables, count == 0 || count == 256);
    return count == 256 ? pieces : NULL;
}

uint32_t read_piece(tables *tables, const char *name) {
    uint32_t count;
    const uint32_t *pieces = read_numbered(tables, name, true, &count);
    require(tables, count <= 1);
    return count ? pieces[0] : NO_PIECE;
}

substring read_text(tables *tables, const char *name) {
    uint32_t length;
    const uint8_t *bytes = read_array(tables, name, 1, &length);
    require(tables, is_utf8(bytes, length));
    return (substring){bytes, length};
}

strings read_strings(tables *tables, const char *name) {
    const strings none = {(const uint8_t *)nothing, (const uint32_t *)nothing, 0};
    uint32_t size;
    const void *table = read_array(tables, name, 1, &size);
    if (!size)
        return none;
    const uint32_t *numbers = table;
    size_t room = (uintptr_t)table % sizeof *numbers ? 0 : size / sizeof *numbers;
    bool fits = room >= 2 && numbers[0] <= room - 2 && numbers[1] == 0;
    strings list = none;
    if (fits) {
        list = (strings){(const uint8_t *)(numbers + 2 + numbers[0]), numbers + 1, numbers[0]};
        for (size_t i = 0; i < list.count; i++)
            fits &= list.offsets[i] <= list.offsets[i + 1];
        fits &= list.offsets[list.count] == size - (2 + list.count) * sizeof *numbers;
    }
    require(tables, fits);
    return fits ? list : none;
}

strings read_utf8_strings(tables *tables, const char *name) {
    strings list = read_strings(tables, name);
    for (uint32_t i = 0; i < list.count; i++)
        require(tables, is_utf8(string_at(list, i).bytes, string_at(list, i).length));
    return list;
}

const uint8_t *read_classes(tables *tables, const char *name, uint8_t most) {
    const uint8_t *classes = read_sized(tables, name, 1, CODE_POINTS);
    uint8_t highest = 0;
    for (size_t code = 0, end = tables->bad || most == UINT8_MAX ? 0 : CODE_POINTS; code < end;
         code++)
        highest = classes[code] > highest ? classes[code] : highest;
    require(tables, highest <= most);
    return classes;
}
