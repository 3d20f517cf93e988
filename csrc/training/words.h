// How often each word occurs: all that training keeps of a corpus.
#ifndef TM_TRAINING_WORDS_H
#define TM_TRAINING_WORDS_H

#include "runtime/text.h"

typedef struct {
    uint64_t count;
    uint32_t start, length; // in the text
} word_entry;

typedef struct {
    uint32_t hash, number; // the number counts from 1, and is 0 in an empty slot
} word_slot;

struct tm_words {
    tm_bytes text;    // the words, end to end
    tm_bytes entries; // a word_entry for each
    word_slot *slots;
    size_t slot_count; // a power of two
    uint64_t seed;
    size_t to_skip; // see tm_count_words
};

ALWAYS_INLINE size_t word_total(const tm_words *words) {
    return words->entries.count / sizeof(word_entry);
}

ALWAYS_INLINE word_entry *entry_at(const tm_words *words, size_t index) {
    return (word_entry *)words->entries.items + index;
}

ALWAYS_INLINE substring word_at(const tm_words *words, size_t index) {
    const word_entry *entry = entry_at(words, index);
    return (substring){words->text.items + entry->start, entry->length};
}

// Counts once more each of the words text[bounds[i] .. bounds[i + 1]], none of which is empty.
tm_status count_each(tm_words *words, const uint8_t *text, const uint32_t *bounds, size_t count);

#endif
