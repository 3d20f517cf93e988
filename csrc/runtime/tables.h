// Reading a constructor's tables by name, and checking each as it is read.
//
// A table that is not given is empty, and a number that is not given is 0. One that is malformed
// reads the same way, but sets `bad`. So read them all, and TRY(tables_checked(…)) before any use.
#ifndef TM_TABLES_H
#define TM_TABLES_H

#include "runtime/text.h"
#include "table_values.h"

// A piece's number shares 32 bits with a count in the word cache.
enum { MOST_PIECES = 1 << 24 };
#define NO_PIECE UINT32_MAX

typedef struct {
    tm_tables given;
    const void *partner;
    uint32_t piece_count;
    bool bad;
} tables;

static inline void require(tables *tables, bool condition) {
    tables->bad |= !condition;
}

static inline tm_status tables_checked(const tables *tables) {
    return tables->bad ? TM_BAD_MODEL : TM_OK;
}

// An array of any length, and one that must have just that length.
const void *read_array(tables *tables, const char *name, size_t item_size, uint32_t *count);
const void *read_sized(tables *tables, const char *name, size_t item_size, size_t count);

// One 64-bit integer, from `least` to `most`, and one double.
int64_t read_number(tables *tables, const char *name, int64_t least, int64_t most);
double read_real(tables *tables, const char *name);

static inline bool read_flag(tables *tables, const char *name) {
    return read_number(tables, name, 0, 1);
}

// Numbers of pieces. Only in the last two may one be NO_PIECE, which the third is if not given.
const uint32_t *read_pieces(tables *tables, const char *name, uint32_t *count);
const uint32_t *read_byte_pieces(tables *tables, const char *name); // 256, or NULL
uint32_t read_piece(tables *tables, const char *name);

// UTF-8.
substring read_text(tables *tables, const char *name);

// Their count and their offsets as 32-bit numbers, and then their bytes.
strings read_strings(tables *tables, const char *name);
strings read_utf8_strings(tables *tables, const char *name);

// A byte for each code point, of at most `most`.
const uint8_t *read_classes(tables *tables, const char *name, uint8_t most);

#endif
