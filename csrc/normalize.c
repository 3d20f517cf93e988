#include "normalize.h"

enum { SLACK = 1 }; // for the added space

ALWAYS_INLINE text_part next_part(const normalizer *normalizer, const uint8_t *text, size_t room) {
    uint32_t length = trie_longest(&normalizer->symbols, text, room).length;
    if (length)
        return (text_part){text, length, length};
    text_part rule = longest_rule(&normalizer->rules, text, room);
    if (rule.used)
        return rule;
    length = valid_width(text, room);
    return length ? (text_part){text, length, length}
                  : (text_part){(const uint8_t *)REPLACEMENT_CHARACTER, REPLACEMENT_WIDTH, 1};
}

tm_status normalizer_build(normalizer *normalizer, const tm_normalizer *spec) {
    normalizer->add_space = spec->add_space;
    normalizer->add_at_end = spec->add_at_end;
    normalizer->collapse_spaces = spec->collapse_spaces;
    normalizer->mark_spaces = spec->mark_spaces;
    TRY(character_map_build(&normalizer->rules, spec));
    for (uint8_t byte = 0; byte < 0x80; byte++) {
        text_part part = next_part(normalizer, &byte, 1);
        bool stands_alone = part.length == 1 && !has_bit(normalizer->symbols.first_bytes, byte);
        for (uint8_t next = 0; next < 0x80; next++)
            stands_alone &= !starts_rule(&normalizer->rules, byte, next);
        normalizer->before_ascii[byte] = stands_alone ? part.bytes[0] : 0;
    }
    return TM_OK;
}

void normalizer_free(normalizer *normalizer) {
    character_map_free(&normalizer->rules);
    trie_free(&normalizer->symbols);
}

size_t copy_unmarked(uint8_t *out, const uint8_t *text, size_t length) {
    size_t count = 0;
    for (size_t at = 0; at < length; count++) {
        bool is_mark = starts_with_mark(text + at, length - at);
        out[count] = is_mark ? ' ' : text[at];
        at += is_mark ? MARK_WIDTH : 1;
    }
    return count;
}

tm_status spell_out_marks(tm_bytes *text, size_t from) {
    size_t growth = 0;
    for (size_t at = from; at < text->count; at++)
        growth += text->items[at] == ' ' ? MARK_WIDTH - 1 : 0;
    TRY(reserve_bytes(text, growth));
    uint8_t *read = text->items + text->count, *write = read + growth;
    while (write > read) {
        if (*--read == ' ')
            memcpy(write -= MARK_WIDTH, SPACE_MARK, MARK_WIDTH);
        else
            *--write = *read;
    }
    text->count += growth;
    return TM_OK;
}

// `out` always has room for the rest of the text as it is.
static tm_status map_text(const normalizer *shared, const uint8_t *text, const uint8_t *end,
                          tm_bytes *out) {
    const normalizer normalizer = *shared; // a copy, which the writes below cannot alias
    const bool collapse = normalizer.collapse_spaces;
    bool drop_space = collapse;
    uint8_t *write = out->items + out->count;
    while (text < end) {
        for (uint8_t byte;
             end - text > 1 && (byte = normalizer.before_ascii[text[0]]) && text[1] < 0x80;
             text++) {
            bool collapsible = collapse & (byte == ' ');
            *write = byte;
            write += !(collapsible & drop_space);
            drop_space = collapsible;
        }
        text_part part = next_part(&normalizer, text, end - text);
        // Most of what is left are characters of three bytes that stay as they are.
        if (part.bytes == text && part.length == 3 && text[0] > (uint8_t)SPACE_MARK[0]) {
            memcpy(write, text, 3);
            write += 3, text += 3, drop_space = false;
            continue;
        }
        text += part.used;
        while (drop_space && part.length && part.bytes[0] == ' ')
            part.bytes++, part.length--;
        if (!part.length)
            continue;
        drop_space = collapse && part.bytes[part.length - 1] == ' ';
        if (part.length > part.used) {
            out->count = write - out->items;
            TRY(reserve_bytes(out, part.length + (end - text) + SLACK));
            write = out->items + out->count;
        }
        if (normalizer.mark_spaces)
            write += copy_unmarked(write, part.bytes, part.length);
        else
            write = (uint8_t *)memcpy(write, part.bytes, part.length) + part.length;
    }
    out->count = write - out->items;
    return TM_OK;
}

tm_status normalize(const normalizer *normalizer, const uint8_t *text, size_t length,
                    tm_bytes *out) {
    while (length && normalizer->collapse_spaces) {
        text_part part = next_part(normalizer, text, length);
        if (part.length != 1 || part.bytes[0] != ' ')
            break;
        text += part.used, length -= part.used;
    }
    if (!length)
        return TM_OK;

    size_t start = out->count;
    TRY(reserve_bytes(out, length + SLACK));
    if (normalizer->add_space && !normalizer->add_at_end)
        out->items[out->count++] = ' ';
    // Without rules or collapsing, nearly every text stays as it is.
    if (!normalizer->rules.units && !normalizer->collapse_spaces && is_regular(text, length)) {
        memcpy(out->items + out->count, text, length);
        out->count += length;
    } else {
        TRY(map_text(normalizer, text, text + length, out));
    }
    while (normalizer->collapse_spaces && out->count > start && out->items[out->count - 1] == ' ')
        out->count--;
    if (normalizer->add_space && normalizer->add_at_end)
        out->items[out->count++] = ' ';
    return TM_OK;
}
