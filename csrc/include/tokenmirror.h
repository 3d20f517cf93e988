// The C core's whole interface. Less its # lines, it is also the cffi cdef.
//
// Nothing here touches Python or keeps global state, and many threads may use one object at once.
#ifndef TOKENMIRROR_H
#define TOKENMIRROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    TM_OK,
    TM_NO_MEMORY,
    TM_BAD_MODEL,
    TM_TOO_LONG,      // a text of 4 GiB or more
    TM_UNKNOWN_ID,    // in decoding
    TM_REFUSED,       // a stage cannot encode the text
    TM_STOPPED,       // by a tm_source or a tm_callback
    TM_TOO_MUCH_WORK, // a pattern backtracks past its limits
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

// ---- Describing a pipeline

// An array with a name. `size` is in bytes. runtime/tables.h has the layouts.
typedef struct {
    const char *name;
    const void *items;
    size_t size;
} tm_table;

// A constructor checks every table, and gives TM_BAD_MODEL for one that it could not use safely.
// It borrows their items, which must stay as they are until the object is freed.
typedef struct {
    const tm_table *items;
    size_t count;
} tm_tables;

// Each file that has STAGE(name, …) defines one, as tm_stage_name, and lists the tables it reads.
typedef struct tm_stage_type tm_stage_type;

typedef struct {
    const tm_stage_type *type;
    tm_tables tables;
    const void *partner; // borrowed: a tm_jieba or a tm_callback, for the stages that need one
} tm_stage;

// A stage that the caller runs. runtime/callback.c says what it must append to `out`.
typedef struct {
    tm_status (*run)(void *context, const uint8_t *text, size_t length, bool opens_text,
                     unsigned flags, tm_bytes *out);
    void *context;
} tm_callback;

// For a model that has ranks and no merges. models/merges_from_ranks.c lists the tables.
typedef struct {
    tm_ids lefts, rights, results;
    tm_ids whole_words; // the pieces that no merge makes
} tm_merge_list;

tm_status tm_merges_from_ranks(tm_tables tables, tm_merge_list *list);

// ---- Reading the long lists of a tokenizer.json. See formats/tokenizer_json.c.

typedef struct {
    size_t start, end; // in the file; both are 0 for what is not there
} tm_extent;

typedef struct {
    tm_extent model, vocab, merges;
    tm_bytes pieces;  // end to end
    tm_ids offsets;   // of each piece's start, and of the last one's end
    tm_ids ids;       // of each piece, unless it has a score
    tm_bytes scores;  // as doubles
    tm_ids read_once; // the pieces whose scores still need their second reading
    tm_ids lefts, rights, results;
} tm_model_lists;

// Start from all zeros, and free the arrays whatever the status.
tm_status tm_read_model_lists(const uint8_t *file, size_t length, tm_model_lists *lists);

// The tables are those of normalizers/character_map.h.
tm_status tm_check_character_map(tm_tables tables);

// ---- Encoding

typedef enum { TM_CPU_PORTABLE, TM_CPU_AVX2, TM_CPU_AVX512, TM_CPU_NEON } tm_cpu;

bool tm_cpu_supported(tm_cpu cpu);

typedef struct {
    // The core knows pieces by number, from 0 to below this. The caller does the numbering.
    uint32_t piece_count;
    tm_cpu cpu;
    size_t cache_bytes; // for the word caches of all threads together
} tm_options;

// Each stage passes text on to the next. The last must be a model, and no other may be.
typedef struct tm_engine tm_engine;

tm_status tm_engine_new(const tm_stage *stages, size_t count, tm_options options,
                        tm_engine **engine);
void tm_engine_free(tm_engine *engine);

// An engine whose first stage is `trace` gives four numbers for each piece: see tracing/trace.h.
// The last flag is for such an engine, and asks for the offsets of tokenizers 0.2x as its spans.
enum { TM_PARSE_SPECIAL = 1, TM_ADD_SPECIAL = 2, TM_AS_TOKENIZERS = 4 };

tm_status tm_encode(tm_engine *engine, const uint8_t *text, size_t length, unsigned flags,
                    tm_ids *out);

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
    // Each thread but the caller's does its work inside this. False means that it was not run.
    bool (*run_helper)(void (*work)(void *), void *argument);
    void *context;
} tm_source;

// Appends all ids in order, and sets ends[i] to out->count after text i.
tm_status tm_encode_batch(tm_engine *engine, tm_source source, unsigned flags, unsigned threads,
                          tm_ids *out, int64_t *ends);

// ---- Corpora: many documents in one call, with no object for each. See corpus/.

// Text i is bytes[offsets[i] .. offsets[i + 1]]. Offsets that do not fit the bytes are refused.
typedef struct {
    const uint8_t *bytes;
    size_t length;
    const uint32_t *offsets;
    size_t count;
} tm_texts;

bool tm_are_utf8(tm_texts texts);

typedef struct {
    const uint8_t *separator; // not empty
    size_t separator_length;
    const uint8_t *field; // NULL unless each record is a JSON object
    size_t field_length;
} tm_record_form;

typedef struct {
    tm_bytes texts;    // the documents, end to end
    tm_ids offsets;    // of each document's start, and of the last one's end
    tm_ids lines;      // for each document, the newlines in the block before it
    tm_ids left_out;   // for each record that is bad or unusual: those newlines, its start, its end
    size_t line_count; // the newlines in the whole block
} tm_records;

// Start from all zeros, and free the arrays whatever the status.
tm_status tm_scan_records(const uint8_t *block, size_t length, tm_record_form form,
                          tm_records *records);

// How documents are stored.
typedef struct {
    const uint32_t *before, *after; // ids around each document
    size_t before_count, after_count;
    const int64_t *ids; // of each piece, or -1 where it has none; NULL if its number is its id
    size_t piece_count;
    bool is_narrow; // 16 bits for an id, not 32
} tm_id_layout;

// Appends all ids in order, and sets ends[i] to how many `out` holds after text i.
tm_status tm_encode_documents(tm_engine *engine, tm_texts texts, unsigned flags,
                              tm_id_layout layout, tm_bytes *out, int64_t *ends);

// ---- Training. See training/.

// How often each word occurs. One thread at a time may change it, and many may read it.
// Distinct words of 4 GiB or more in all give TM_TOO_LONG.
typedef struct tm_words tm_words;

tm_status tm_words_new(tm_words **words);
void tm_words_free(tm_words *words);
size_t tm_words_size(const tm_words *words);
tm_status tm_words_add(tm_words *words, const tm_words *others);
// The engine's last stage is `count_words`. It leaves out the first `skipped` words that it gets.
tm_status tm_count_words(tm_engine *engine, tm_texts texts, size_t skipped, tm_words *words);
// Appends once each character that opens a word, and once each that continues one.
tm_status tm_words_alphabet(const tm_words *words, tm_ids *opening, tm_ids *continuing);

// Learns BPE's merges, for one thread at a time. After any failure it can only be freed.
typedef struct tm_merger tm_merger;

typedef struct {
    uint32_t left, right;
    uint64_t count; // 0 when no pair is left
} tm_pair;

// It borrows nothing. training/merger.c lists the tables.
tm_status tm_merger_new(const tm_words *words, tm_tables tables, tm_merger **merger);
void tm_merger_free(tm_merger *merger);
// Takes the best pair. If it is not then joined, it is passed over, and may come up again.
tm_status tm_take_pair(tm_merger *merger, tm_pair *pair);
// Joins that pair into a piece that no word has had yet, and says how often it did.
tm_status tm_join_pair(tm_merger *merger, uint32_t piece, uint64_t *times);

// The pieces of a unigram model in training. training/best_cuts.c lists the tables.
typedef struct tm_cutter tm_cutter;

tm_status tm_cutter_new(tm_tables tables, tm_cutter **cutter);
void tm_cutter_free(tm_cutter *cutter);
// Each array has a number for each piece. The first call adds to it, for words `first` to `end`
// - 1.
tm_status tm_count_uses(const tm_cutter *cutter, const tm_words *words, size_t first, size_t end,
                        uint64_t *uses);
tm_status tm_score_detours(const tm_cutter *cutter, int64_t *detours);

// ---- Decoding. decoders/decoder.c lists the tables.

typedef struct tm_decoder tm_decoder;

tm_status tm_decoder_new(tm_tables tables, tm_decoder **decoder);
// Before the decoder is first used. decoders/steps.h lists the tables; the type may be NULL.
tm_status tm_decoder_add_step(tm_decoder *decoder, tm_stage step);
void tm_decoder_free(tm_decoder *decoder);

enum { TM_SKIP_SPECIAL = 1, TM_SKIP_UNKNOWN = 2 };

// It works in `ids`, and leaves them changed.
tm_status tm_decode(const tm_decoder *decoder, tm_ids *ids, unsigned skips, tm_bytes *out);

// One text that is decoded an id at a time, by one thread at a time. It borrows its decoder.
typedef struct tm_stream tm_stream;

// The stream gives what follows the text of the prompt, whose ids it leaves changed.
tm_status tm_stream_new(const tm_decoder *decoder, tm_ids *prompt, unsigned skips,
                        tm_stream **stream);
tm_status tm_stream_copy(const tm_stream *stream, tm_stream **copy);
void tm_stream_free(tm_stream *stream);
// These append the characters that have become certain. An unknown id changes nothing.
tm_status tm_stream_push(tm_stream *stream, uint32_t id, tm_bytes *out);
tm_status tm_stream_flush(tm_stream *stream, tm_bytes *out);

// ---- jieba's segmenter, which engines share. pre_tokenizers/jieba/cut.c lists the tables.

typedef struct tm_jieba tm_jieba;

// What jieba's `total` and `len(FREQ)` would be.
typedef struct {
    uint64_t total, entries;
} tm_jieba_size;

tm_status tm_jieba_new(tm_tables tables, tm_jieba **jieba);
void tm_jieba_free(tm_jieba *jieba);
tm_jieba_size tm_jieba_measure(const tm_jieba *jieba);
// Appends the offset at which each word ends.
tm_status tm_jieba_cut(const tm_jieba *jieba, const uint8_t *text, size_t length, tm_ids *ends);

#endif
