#include "decoders/piece_table.h"

enum { SLACK = 16 };

tm_status piece_table_build(piece_table *table, strings pieces) {
    size_t size = pieces.offsets[pieces.count];
    uint8_t *bytes = allocate_zeroed(size + SLACK, 1);
    if (!bytes)
        return TM_NO_MEMORY;
    *table = (piece_table){memcpy(bytes, pieces.bytes, size), pieces.offsets, pieces.count};
    return TM_OK;
}

void piece_table_free(piece_table *table) {
    tm_free((void *)table->bytes);
}

tm_status join_pieces(piece_table table, const uint32_t *pieces, size_t count, tm_bytes *out) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += string_at(table, pieces[i]).length;
    TRY(reserve_bytes(out, size + SLACK));
    uint8_t *end = out->items + out->count;
    for (size_t i = 0; i < count; i++) {
        substring piece = string_at(table, pieces[i]);
        // A copy of a fixed size is one instruction. The next piece overwrites what is too much.
        if (LIKELY(piece.length <= SLACK))
            memcpy(end, piece.bytes, SLACK);
        else
            memcpy(end, piece.bytes, piece.length);
        end += piece.length;
    }
    out->count += size;
    return TM_OK;
}
