#include "piece_table.h"

tm_status piece_table_build(piece_table *table, tm_strings pieces) {
    *table = (piece_table){.count = pieces.count};
    if (pieces.count >= MOST_PIECES)
        return TM_BAD_MODEL;
    for (uint32_t i = 0; i < pieces.count; i++)
        if (pieces.offsets[i] > pieces.offsets[i + 1])
            return TM_BAD_MODEL;
    size_t size = pieces.offsets[pieces.count];
    table->offsets = duplicate(pieces.offsets, pieces.count + 1, sizeof *table->offsets);
    table->bytes = allocate_zeroed(size + PIECE_SLACK, 1);
    if (!table->offsets || !table->bytes)
        return TM_NO_MEMORY;
    memcpy(table->bytes, pieces.bytes, size);
    return TM_OK;
}

void piece_table_free(piece_table *table) {
    tm_free(table->bytes);
    tm_free(table->offsets);
}

tm_status join_pieces(const piece_table *shared, const uint32_t *pieces, size_t count,
                      tm_bytes *out) {
    const piece_table table = *shared; // a copy, which the writes below cannot alias
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i] >= table.count)
            return TM_UNKNOWN_ID;
        size += piece_length(&table, pieces[i]);
    }
    TRY(reserve_bytes(out, size + PIECE_SLACK));
    uint8_t *end = out->items + out->count;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes = piece_bytes(&table, pieces[i]);
        uint32_t length = piece_length(&table, pieces[i]);
        // A copy of a fixed size is one instruction. The next piece overwrites what is too much.
        if (LIKELY(length <= PIECE_SLACK))
            memcpy(end, bytes, PIECE_SLACK);
        else
            memcpy(end, bytes, length);
        end += length;
    }
    out->count += size;
    return TM_OK;
}
