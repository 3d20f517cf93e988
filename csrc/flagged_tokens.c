#include "flagged_tokens.h"

tm_status flagged_tokens_build(flagged_tokens *tokens, const tm_added_tokens *given) {
    *tokens = (flagged_tokens){.given = given, .may_match[true] = given->texts.count};
    for (uint32_t i = 0; i < given->texts.count; i++) {
        tm_text text = string_at(given->texts, i);
        if (!text.length || !is_utf8(text.bytes, text.length) ||
            (given->flags[i] & TM_SINGLE_WORD && !given->word_characters))
            return TM_BAD_MODEL;
        TRY(trie_add(&tokens->trie, text.bytes, text.length, i));
        tokens->may_match[false] |= !(given->flags[i] & TM_SPECIAL);
        tokens->only_start = !i || tokens->only_start == text.bytes[0] ? text.bytes[0] : -1;
        tokens->starts[text.bytes[0]] = true;
    }
    return TM_OK;
}

void flagged_tokens_free(flagged_tokens *tokens) {
    trie_free(&tokens->trie);
}

static size_t next_start(const flagged_tokens *tokens, tm_text text, size_t at) {
    if (tokens->only_start >= 0) {
        const uint8_t *found = memchr(text.bytes + at, tokens->only_start, text.length - at);
        return found ? (size_t)(found - text.bytes) : text.length;
    }
    while (at < text.length && !tokens->starts[text.bytes[at]])
        at++;
    return at;
}

static bool touches_word(const uint8_t *is_word, tm_text text, size_t start, size_t end) {
    size_t before = start ? previous_character(text.bytes, start) : 0;
    return (start && is_word[read_character(text.bytes + before, start - before).code]) ||
           (end < text.length && is_word[read_character(text.bytes + end, text.length - end).code]);
}

found_token search_for_token(const flagged_tokens *tokens, tm_text text, size_t from,
                             bool parse_special) {
    const tm_added_tokens *given = tokens->given;
    for (size_t at = from; (at = next_start(tokens, text, at)) < text.length; at++) {
        trie_match match = trie_longest(&tokens->trie, text.bytes + at, text.length - at);
        if (!match.length)
            continue;
        size_t end = at + match.length;
        uint8_t flags = given->flags[match.piece];
        if (flags & TM_SPECIAL && !parse_special)
            at = end - 1;
        else if (!(flags & TM_SINGLE_WORD && touches_word(given->word_characters, text, at, end)))
            return (found_token){
                flags & TM_LSTRIP ? skip_whitespace_back(text.bytes, from, at) : at,
                flags & TM_RSTRIP ? skip_whitespace(text.bytes, end, text.length) : end,
                given->pieces[match.piece]};
    }
    return (found_token){text.length, text.length, NO_PIECE};
}
