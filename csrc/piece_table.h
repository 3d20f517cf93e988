// The bytes of each piece, for decoding.
#ifndef TM_PIECE_TABLE_H
#define TM_PIECE_TABLE_H

#include "bits.h"

// An id shares 32 bits with a count in the word cache.
enum { MOST_PIECES = 1 << 24, PIECE_SLACK = 16 };

typedef struct {
    uint8_t *bytes; // with PIECE_SLACK more at the end
    uint32_t *offsets;
    uint32_t count;
} piece_table;

// Free the table whatever the status.
tm_status piece_table_build(piece_table *table, tm_strings pieces);
void piece_table_free(piece_table *table);

ALWAYS_INLINE const uint8_t *piece_bytes(const piece_table *table, uint32_t piece) {
    return table->bytes + table->offsets[piece];
}

ALWAYS_INLINE uint32_t piece_length(const piece_table *table, uint32_t piece) {
    return table->offsets[piece + 1] - table->offsets[piece];
}

// Appends the pieces' bytes, end to end.
tm_status join_pieces(const piece_table *table, const uint32_t *pieces, size_t count,
                      tm_bytes *out);

#endif
