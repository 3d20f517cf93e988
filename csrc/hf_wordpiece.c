#include "hf_wordpiece.h"

uint32_t cover_word(const hf_wordpiece *model, tm_text word, uint32_t *pieces) {
    uint32_t count = wordpiece_cover(&model->wordpiece, word.bytes, word.length, pieces);
    bool has_unknown = false;
    for (uint32_t i = 0; i < count; i++)
        has_unknown |= pieces[i] == model->wordpiece.unknown;
    if (has_unknown)
        pieces[0] = model->unknown;
    return has_unknown ? 1 : count;
}

uint32_t cover_bert_words(const hf_wordpiece *model, const uint8_t *classes, tm_text text,
                          uint32_t *pieces) {
    uint32_t count = 0;
    for (size_t start = 0, end; start < text.length; start = end) {
        character c = read_character(text.bytes + start, text.length - start);
        tm_class class = classes[c.code];
        for (end = start + c.width; class == TM_LETTER && end < text.length; end += c.width)
            if (classes[(c = read_character(text.bytes + end, text.length - end)).code] !=
                TM_LETTER)
                break;
        if (class != TM_WHITESPACE)
            count += cover_word(model, (tm_text){text.bytes + start, end - start}, pieces + count);
    }
    return count;
}
