// Counts a pattern's matches with our tables and with PCRE2's JIT. See pattern_engines.py.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "patterns/pattern.h"

// Both return -1 on failure. The pattern must match every part of the text.
long by_tables(const tm_tables *given, const uint8_t *text, size_t length) {
    pattern pattern = {0};
    tm_bytes memory = {0};
    search search;
    uint32_t bounds[PART_BOUNDS];
    long total = 0;
    tm_status status = read_pattern(&pattern, &(tables){.given = *given});
    if (status == TM_OK) {
        status = search_start(&search, &pattern, (substring){text, length}, &memory);
        for (size_t count; status == TM_OK && !search.is_done; total += count)
            status = next_parts(&search, bounds, NULL, &count);
        search_end(&search);
    }
    pattern_free(&pattern);
    tm_free(memory.items);
    return status == TM_OK ? total : -1;
}

long by_pcre2(const uint8_t *source, const uint8_t *text, size_t length) {
    int error;
    size_t place;
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_ANCHORED;
    pcre2_code *code = pcre2_compile(source, PCRE2_ZERO_TERMINATED, options, &error, &place, NULL);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    bool works = code && match && !pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    long total = 0;
    for (size_t at = 0; works && at < length; total++) {
        works = pcre2_jit_match(code, text, length, at, 0, match, NULL) > 0;
        at = pcre2_get_ovector_pointer(match)[1];
    }
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    return works ? total : -1;
}
