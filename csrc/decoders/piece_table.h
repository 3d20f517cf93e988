// The bytes of each piece, laid out so that they can be joined quickly.
#ifndef TM_PIECE_TABLE_H
#define TM_PIECE_TABLE_H

#include "runtime/text.h"

// The bytes are a copy with some room after it. The offsets are borrowed.
typedef strings piece_table;

// Free the table whatever the status.
tm_status piece_table_build(piece_table *table, strings pieces);
void piece_table_free(piece_table *table);

// Appends the pieces' bytes, end to end. Each must be in the table.
tm_status join_pieces(piece_table table, const uint32_t *pieces, size_t count, tm_bytes *out);

#endif
