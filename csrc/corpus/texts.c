#include "corpus/texts.h"

// Loops of a fixed length become vector code, and most runs of this length are plain ASCII.
enum { RUN = 64, LOOK_BACK = WIDEST_CHARACTER - 1 };

// Each byte is judged by the three before it, so those are read too.
ALWAYS_INLINE bool is_regular_run(const uint8_t *run) {
    uint64_t all = load64(run - LOOK_BACK);
    for (int i = 0; i < RUN; i += sizeof all)
        all |= load64(run + i);
    if (!(all & 0x8080808080808080))
        return true;
    uint8_t irregular = 0;
    for (int i = 0; i < RUN; i++)
        irregular |= is_irregular(run[i - 3], run[i - 2], run[i - 1], run[i]);
    return !irregular;
}

// For the text's two ends: a run from `start`, with zeros for what lies outside the text.
static bool is_regular_edge(substring text, size_t start) {
    uint8_t padded[LOOK_BACK + RUN] = {0};
    size_t before = smaller(start, LOOK_BACK);
    memcpy(padded + LOOK_BACK - before, text.bytes + start - before,
           before + smaller(text.length - start, RUN));
    return is_regular_run(padded + LOOK_BACK);
}

bool is_long_utf8(substring text) {
    if (!text.length)
        return true;
    bool is_regular = is_regular_edge(text, 0);
    size_t at = RUN;
    for (; is_regular && at + RUN <= text.length; at += RUN)
        is_regular = is_regular_run(text.bytes + at);
    // The zeros after the text show a last character that is cut off.
    if (is_regular && at <= text.length)
        is_regular = is_regular_edge(text, at);
    return is_regular || is_utf8(text.bytes, text.length); // a SPACE_MARK is irregular, but valid
}

bool offsets_fit(tm_texts texts) {
    bool fit = texts.offsets[texts.count] <= texts.length;
    for (size_t i = 0; i < texts.count; i++)
        fit &= texts.offsets[i] <= texts.offsets[i + 1];
    return fit;
}

// Each text is UTF-8 if all are when joined, and none starts in the middle of a character.
bool tm_are_utf8(tm_texts texts) {
    if (!offsets_fit(texts))
        return false;
    size_t start = texts.offsets[0], end = texts.offsets[texts.count];
    for (size_t i = 0; i < texts.count && texts.offsets[i] < end; i++)
        if (continues_character(texts.bytes[texts.offsets[i]]))
            return false;
    return is_long_utf8((substring){texts.bytes + start, end - start});
}
