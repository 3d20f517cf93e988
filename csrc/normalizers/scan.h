// Finding the characters of a text that a code table lists, which are those whose entry is not 0.
//
// They are rare, and a character's first byte nearly always shows that it is none of them. So the
// bytes are judged 64 at a time, in loops that the compiler turns into vector code, and only the
// characters that remain are looked up.
#ifndef TM_SCAN_H
#define TM_SCAN_H

#include "normalizers/code_table.h"

enum { QUIET_RANGES = 5, SCANNED = 64 };

// Ranges of bytes with which no listed character starts.
typedef struct {
    uint8_t lowest[QUIET_RANGES][16], count[QUIET_RANGES][16]; // each repeated, to fill a vector
    bool all_ascii, has[256];
} quiet_bytes;

void find_quiet_bytes(quiet_bytes *quiet, const code_table *table);

typedef struct {
    const code_table *table;
    const quiet_bytes *quiet;
    const uint8_t *text;
    size_t length;
    size_t start, end; // of the bytes that were judged last
    uint64_t suspects; // those among them that are not quiet, and have yet to be looked up
} scan;

typedef struct {
    size_t start, end;
    uint16_t entry;
} listed;

ALWAYS_INLINE scan start_scan(const code_table *table, const quiet_bytes *quiet,
                              const uint8_t *text, size_t length) {
    return (scan){.table = table, .quiet = quiet, .text = text, .length = length};
}

// Moves on to the next bytes that have a suspect. Returns false at the end of the text.
bool find_suspects(scan *scan);

// The entry is 0 at the end of the text.
ALWAYS_INLINE listed next_listed(scan *scan) {
    while (scan->suspects || find_suspects(scan)) {
        size_t at = scan->start + trailing_zeros64(scan->suspects);
        scan->suspects &= scan->suspects - 1;
        character c = read_character(scan->text + at, scan->length - at);
        uint16_t entry = entry_for(scan->table, c.code);
        if (entry)
            return (listed){at, at + c.width, entry};
    }
    return (listed){scan->length, scan->length, 0};
}

#endif
