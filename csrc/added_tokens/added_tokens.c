// The twin of reference/algorithms/added_tokens.py.
//
// Tables: texts, and for each its entry in pieces and in flags; word_characters, by code point, if
// any token is TM_SINGLE_WORD; strips_as_python, for whitespace as `str.strip` sees it; older, for
// the search of OlderTokenFinder.
#include "added_tokens/openings.h"
#include "runtime/trie.h"
#include "tracing/trace.h"

typedef struct {
    stage base;
    trie trie;
    const uint32_t *pieces;
    const uint8_t *flags, *word_characters;
    character_test *is_space;
    bool all_special, older;
    openings openings;
} added_tokens;

// With the whitespace that it swallows. If there is none, it is NO_PIECE at the end of the text.
typedef struct {
    size_t start, end;
    uint32_t piece;
    size_t own_start, own_end; // without that whitespace
} found_token;

static bool is_python_space(uint32_t code) {
    return is_whitespace(code) || code - 0x1C < 4;
}

static tm_status build(stage *base, tables *tables) {
    added_tokens *self = (added_tokens *)base;
    strings texts = read_strings(tables, "texts");
    uint32_t count;
    self->pieces = read_pieces(tables, "pieces", &count);
    self->flags = read_sized(tables, "flags", 1, count);
    self->is_space = read_flag(tables, "strips_as_python") ? is_python_space : is_whitespace;
    self->older = read_flag(tables, "older");
    require(tables, texts.count == count);
    TRY(tables_checked(tables));
    self->all_special = true;
    for (uint32_t i = 0; i < count; i++) {
        substring text = string_at(texts, i);
        if (!text.length)
            return TM_BAD_MODEL;
        if (self->flags[i] & TM_SINGLE_WORD)
            self->word_characters = read_classes(tables, "word_characters", UINT8_MAX);
        self->all_special &= !!(self->flags[i] & TM_SPECIAL);
    }
    TRY(tables_checked(tables));
    openings_build(&self->openings, texts);
    return trie_of_strings(&self->trie, texts);
}

static void free_stage(stage *base) {
    trie_free(&((added_tokens *)base)->trie);
}

static bool touches_word(const uint8_t *is_word, segment text, size_t start, size_t end) {
    size_t before = start ? previous_character(text.bytes, start) : 0;
    return (start && is_word[read_character(text.bytes + before, start - before).code]) ||
           (end < text.length && is_word[read_character(text.bytes + end, text.length - end).code]);
}

static found_token next_token(const added_tokens *self, segment text, size_t from,
                              bool parse_special) {
    for (size_t at = from; (at = next_opening(&self->openings, text, at)) < text.length; at++) {
        trie_match match = trie_longest(&self->trie, text.bytes + at, text.length - at);
        if (!match.length)
            continue;
        size_t end = at + match.length;
        uint8_t flags = self->flags[match.string];
        if (flags & TM_SPECIAL && !parse_special)
            at = end - 1;
        else if (!(flags & TM_SINGLE_WORD && touches_word(self->word_characters, text, at, end)))
            return (found_token){
                flags & TM_LSTRIP ? skip_run_back(self->is_space, text.bytes, from, at) : at,
                flags & TM_RSTRIP ? skip_run(self->is_space, text.bytes, end, text.length) : end,
                self->pieces[match.string], at, end};
    }
    return (found_token){text.length, text.length, .piece = NO_PIECE};
}

static tm_status trace_token(call *call, segment text, found_token token) {
    traced_token traced = call->flags & TM_AS_TOKENIZERS
                              ? token_for(call, token.piece, text, token.start, token.end)
                              : token_for(call, token.piece, text, token.own_start, token.own_end);
    call->word++;
    return append_token(call->out, traced);
}

static tm_status give_token(call *call, segment text, found_token token) {
    return call->frame ? trace_token(call, text, token) : append_ids(call->out, &token.piece, 1);
}

// The search goes on from the end of each match, whatever becomes of it.
static tm_status run_older(const added_tokens *self, call *call, segment text) {
    size_t done = 0, swallowed = 0;
    for (size_t at = 0; (at = next_opening(&self->openings, text, at)) < text.length;) {
        trie_match match = trie_longest(&self->trie, text.bytes + at, text.length - at);
        size_t start = at;
        at += match.length ? match.length : 1;
        if (!match.length)
            continue;
        uint8_t flags = self->flags[match.string];
        if ((flags & TM_SPECIAL && !(call->flags & TM_PARSE_SPECIAL)) ||
            (flags & TM_SINGLE_WORD && touches_word(self->word_characters, text, start, at)))
            continue;
        found_token token = {start, at, self->pieces[match.string], start, at};
        if (flags & TM_LSTRIP)
            token.start =
                done < start ? skip_run_back(self->is_space, text.bytes, done, start) : done;
        if (flags & TM_RSTRIP)
            token.end = swallowed =
                skip_run(self->is_space, text.bytes, at < swallowed ? swallowed : at, text.length);
        if (token.start >= token.end)
            continue;
        if (done < token.start)
            TRY(pass_on(&self->base, call, slice(text, done, token.start)));
        TRY(give_token(call, text, token));
        done = token.end;
    }
    return pass_on(&self->base, call, slice(text, done, text.length));
}

static tm_status run(const stage *base, call *call, segment text) {
    const added_tokens *self = (const added_tokens *)base;
    bool parse_special = call->flags & TM_PARSE_SPECIAL;
    if (self->all_special && !parse_special)
        return pass_on(base, call, text);
    if (self->older)
        return run_older(self, call, text);
    for (size_t at = 0; at < text.length;) {
        found_token token = next_token(self, text, at, parse_special);
        TRY(pass_on(base, call, slice(text, at, token.start)));
        if (token.piece != NO_PIECE)
            TRY(give_token(call, text, token));
        at = token.end;
    }
    return TM_OK;
}

STAGE(added_tokens, sizeof(added_tokens), build, free_stage, .run = run);
