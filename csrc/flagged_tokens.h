// The twin of reference/algorithms/flagged_tokens.py.
#ifndef TM_FLAGGED_TOKENS_H
#define TM_FLAGGED_TOKENS_H

#include "editor.h"
#include "trie.h"

typedef struct {
    const tm_added_tokens *given;
    trie trie;
    bool may_match[2]; // by parse_special
    bool starts[256];
    int only_start; // the byte that all tokens start with, or -1
} flagged_tokens;

// With the whitespace that it swallows. If there is none, it is NO_PIECE at the end of the text.
typedef struct {
    size_t start, end;
    uint32_t piece;
} found_token;

// Free them whatever the status.
tm_status flagged_tokens_build(flagged_tokens *tokens, const tm_added_tokens *given);
void flagged_tokens_free(flagged_tokens *tokens);

found_token search_for_token(const flagged_tokens *tokens, tm_text text, size_t from,
                             bool parse_special);

ALWAYS_INLINE found_token next_token(const flagged_tokens *tokens, tm_text text, size_t from,
                                     bool parse_special) {
    return tokens->may_match[parse_special] ? search_for_token(tokens, text, from, parse_special)
                                            : (found_token){text.length, text.length, NO_PIECE};
}

#endif
