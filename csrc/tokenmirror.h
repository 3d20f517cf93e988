// The C core's whole interface. Less its # lines, it is also the cffi cdef.
//
// Nothing here touches Python or keeps global state. An engine may be used by many threads at
// once. Constructors copy what they are given, and check it.
#ifndef TOKENMIRROR_H
#define TOKENMIRROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    TM_OK,
    TM_NO_MEMORY,
    TM_BAD_MODEL,
    TM_TOO_LONG,   // a text of 4 GiB or more
    TM_UNKNOWN_ID, // in decoding
    TM_STOPPED,    // by a tm_source
} tm_status;

// Growable arrays. Start from all zeros; the core appends; free `items` with tm_free.
typedef struct {
    uint32_t *items;
    size_t count, capacity;
} tm_ids;

typedef struct {
    uint8_t *items;
    size_t count, capacity;
} tm_bytes;

void tm_free(void *memory);

// Strings end to end: string i is bytes[offsets[i] .. offsets[i + 1]].
typedef struct {
    const uint8_t *bytes;
    const uint32_t *offsets;
    uint32_t count;
} tm_strings;

typedef enum { TM_CPU_PORTABLE, TM_CPU_AVX2, TM_CPU_AVX512, TM_CPU_NEON } tm_cpu;

bool tm_cpu_supported(tm_cpu cpu);

// An engine knows pieces by number. The caller does the numbering, and may use the ids.
typedef struct tm_engine tm_engine;

typedef struct {
    tm_cpu cpu;
    size_t cache_bytes; // for the word caches of all threads together
} tm_options;

typedef enum { TM_WHITESPACE, TM_LETTER, TM_NUMBER, TM_OTHER } tm_class;

typedef struct {
    tm_strings pieces;
    const uint32_t *byte_pieces; // 256
    uint32_t merge_count;
    const uint32_t *lefts, *rights, *results; // the merges, best first, no pair twice
    uint32_t whole_word_count;
    const uint32_t *whole_words; // pieces, sorted by length and then by bytes
    const uint8_t *classes;      // a tm_class for each code point; borrowed, not copied
    bool latin1;                 // texts come as Latin-1, not as UTF-8
    bool singly;                 // pairs join one at a time, not in rounds
} tm_byte_bpe_model;

tm_status tm_byte_bpe_new(const tm_byte_bpe_model *model, tm_options options, tm_engine **engine);
void tm_engine_free(tm_engine *engine);

tm_status tm_encode(tm_engine *engine, const uint8_t *text, size_t length, tm_ids *out);
tm_status tm_decode(const tm_engine *engine, const uint32_t *ids, size_t count, tm_bytes *out);

// A batch borrows its texts a slice at a time, so that they are never all in memory as bytes.
typedef struct {
    size_t first, count; // which texts of the batch these are
    const uint8_t *texts[1024];
    size_t lengths[1024];
    void *loan; // the source's own; NULL at first
} tm_slice;

typedef struct {
    // Ends the slice's last loan, and fills it with the next texts, or with none at the end.
    // Each thread calls it with a slice of its own.
    tm_status (*lend)(void *context, tm_slice *slice);
    void (*end_loan)(void *context, tm_slice *slice);
    // Whether to go on. Each thread asks during a long text, and the caller's while it waits.
    tm_status (*check)(void *context);
    void *context;
} tm_source;

// Appends all ids in order, and sets ends[i] to out->count after text i.
tm_status tm_encode_batch(tm_engine *engine, tm_source source, unsigned threads, tm_ids *out,
                          int64_t *ends);

#endif
