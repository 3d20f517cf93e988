// What decoding a whole list (decoder.c) and decoding a stream (stream.c) share.
#ifndef TM_DECODER_H
#define TM_DECODER_H

#include "decoders/piece_table.h"
#include "decoders/steps.h"
#include "normalizers/sentencepiece.h"

struct tm_decoder {
    piece_table surfaces;
    const uint8_t *traits;
    const uint32_t *ids; // NULL if each piece's number is its id
    uint32_t piece_count, start_offset, space, strip_most;
    tm_broken_utf8 broken_utf8;
    substring strip;
    bool all_bytes, restores_spaces, denormalizes;
    bool has_loose_bytes; // some piece is not UTF-8 by itself, so a text can be broken
    sentencepiece_normalizer denormalizer;
    step *steps;
};

// Turns ids into the numbers of their pieces, less those that are skipped.
tm_status find_pieces(const tm_decoder *self, tm_ids *ids, unsigned skips);

// Appends a run of bytes, with U+FFFD as the decoder's rule for broken UTF-8 has it.
tm_status append_repaired(const tm_decoder *self, tm_bytes run, tm_bytes *out);

// Drops the decoder's `strip` up to `most` times from out[start:]. Returns how often it still may.
uint32_t strip_start(const tm_decoder *self, uint32_t most, tm_bytes *out, size_t start);

#endif
