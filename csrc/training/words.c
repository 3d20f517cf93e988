#include "training/words.h"

enum { FIRST_SLOTS = 1024, AT_ONCE = 32 };

tm_status tm_words_new(tm_words **words) {
    if (!(*words = allocate_zeroed(1, sizeof **words)))
        return TM_NO_MEMORY;
    // An address differs from run to run, so nobody can write a corpus whose words all collide.
    // No result depends on it.
    (*words)->seed = mix((uintptr_t)*words, 0);
    return TM_OK;
}

void tm_words_free(tm_words *words) {
    if (!words)
        return;
    tm_free(words->text.items);
    tm_free(words->entries.items);
    tm_free(words->slots);
    tm_free(words);
}

size_t tm_words_size(const tm_words *words) {
    return word_total(words);
}

// Up to eight of them, as a number. It has every byte of a word that is no longer.
ALWAYS_INLINE uint64_t last_bytes(const uint8_t *word, size_t length) {
    if (length > 8)
        return load64(word + length - 8);
    if (length >= 4)
        return load32(word) | (uint64_t)load32(word + length - 4) << 32;
    return word[0] | word[length / 2] << 8 | word[length - 1] << 16;
}

ALWAYS_INLINE uint32_t seeded_hash(uint64_t seed, substring word) {
    uint64_t hash = seed * word.length;
    for (size_t at = 0; at + 8 < word.length; at += 8)
        hash = mix(hash ^ load64(word.bytes + at), seed);
    return mix(hash ^ last_bytes(word.bytes, word.length), seed) * 0x9E3779B97F4A7C15 >> 32;
}

// Keeps the table at most half full, even with that many new words.
static tm_status make_room(tm_words *words, size_t more) {
    if (LIKELY(2 * (word_total(words) + more) <= words->slot_count))
        return TM_OK;
    size_t count = words->slot_count ? 2 * words->slot_count : FIRST_SLOTS;
    word_slot *slots = allocate_table(count * sizeof *slots);
    if (!slots)
        return TM_NO_MEMORY;
    for (size_t old = 0; old < words->slot_count; old++) {
        if (!words->slots[old].number)
            continue;
        size_t at = words->slots[old].hash & (count - 1);
        while (slots[at].number)
            at = (at + 1) & (count - 1);
        slots[at] = words->slots[old];
    }
    tm_free(words->slots);
    words->slots = slots;
    words->slot_count = count;
    return TM_OK;
}

static tm_status add_new(tm_words *words, substring word, uint64_t count) {
    if (words->text.count + word.length >= UINT32_MAX)
        return TM_TOO_LONG;
    word_entry entry = {count, words->text.count, word.length};
    TRY(append_text(&words->text, word));
    return append_text(&words->entries, (substring){(const uint8_t *)&entry, sizeof entry});
}

// Most words are too short to be worth a call.
ALWAYS_INLINE bool are_same(const uint8_t *a, const uint8_t *b, size_t length) {
    if (length > 8)
        return !memcmp(a, b, length);
    return last_bytes(a, length) == last_bytes(b, length);
}

ALWAYS_INLINE tm_status add(tm_words *words, substring word, uint32_t hash, uint64_t count) {
    size_t mask = words->slot_count - 1, at = hash & mask;
    for (word_slot slot; (slot = words->slots[at]).number; at = (at + 1) & mask) {
        if (slot.hash != hash)
            continue;
        substring known = word_at(words, slot.number - 1);
        if (known.length == word.length && are_same(known.bytes, word.bytes, word.length)) {
            entry_at(words, slot.number - 1)->count += count;
            return TM_OK;
        }
    }
    TRY(add_new(words, word, count));
    words->slots[at] = (word_slot){hash, word_total(words)};
    return TM_OK;
}

// Up to AT_ONCE words. Their slots are all asked for first, so that the waits for memory overlap.
static tm_status add_some(tm_words *words, const uint8_t *text, const word_entry *some,
                          size_t count) {
    TRY(make_room(words, count));
    uint32_t hashes[AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = seeded_hash(words->seed, (substring){text + some[i].start, some[i].length});
        PREFETCH(&words->slots[hashes[i] & (words->slot_count - 1)]);
    }
    for (size_t i = 0; i < count; i++)
        TRY(add(words, (substring){text + some[i].start, some[i].length}, hashes[i],
                some[i].count));
    return TM_OK;
}

tm_status count_each(tm_words *words, const uint8_t *text, const uint32_t *bounds, size_t count) {
    for (size_t done = 0, taken; done < count; done += taken) {
        word_entry some[AT_ONCE];
        taken = smaller(count - done, AT_ONCE);
        for (size_t i = 0; i < taken; i++)
            some[i] = (word_entry){1, bounds[done + i], bounds[done + i + 1] - bounds[done + i]};
        TRY(add_some(words, text, some, taken));
    }
    return TM_OK;
}

tm_status tm_words_add(tm_words *words, const tm_words *others) {
    if (words == others)
        return TM_REFUSED;
    for (size_t done = 0, total = word_total(others); done < total; done += AT_ONCE)
        TRY(add_some(words, others->text.items, entry_at(others, done),
                     smaller(total - done, AT_ONCE)));
    return TM_OK;
}

static tm_status list_characters(const tm_words *words, uint64_t *seen, tm_ids *lists[2]) {
    for (size_t index = 0; index < word_total(words); index++) {
        substring word = word_at(words, index);
        for (size_t at = 0; at < word.length;) {
            character next = read_character(word.bytes + at, word.length - at);
            bool continues = at > 0;
            if (!has_bit(seen, 2 * next.code + continues)) {
                set_bit(seen, 2 * next.code + continues);
                TRY(append_ids(lists[continues], &next.code, 1));
            }
            at += next.width;
        }
    }
    return TM_OK;
}

tm_status tm_words_alphabet(const tm_words *words, tm_ids *opening, tm_ids *continuing) {
    uint64_t *seen = allocate_zeroed(2 * CODE_POINTS / 64, sizeof *seen);
    if (!seen)
        return TM_NO_MEMORY;
    tm_status status = list_characters(words, seen, (tm_ids *[]){opening, continuing});
    tm_free(seen);
    return status;
}
