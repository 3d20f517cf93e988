#include "normalizers/scan.h"

// The quiet ranges grow from the bytes that are common in text: a space, a byte that continues a
// character, and the first bytes of Cyrillic, Chinese and Korean.
static const uint8_t seeds[QUIET_RANGES] = {' ', 0x80, 0xD0, 0xE5, 0xEC};

static uint8_t first_byte(uint32_t code) {
    uint8_t bytes[WIDEST_CHARACTER];
    write_character(bytes, code);
    return bytes[0];
}

void find_quiet_bytes(quiet_bytes *quiet, const code_table *table) {
    bool *has = memset(quiet->has, true, sizeof quiet->has);
    quiet->all_ascii = true;
    for (uint32_t code = 0; code < 0x80; code++)
        quiet->all_ascii &= has[code] = !entry_for(table, code);
    // Beyond ASCII, all the characters of a block start with the same byte.
    for (uint32_t code = 0x80; code < CODE_POINTS; code += CODES_IN_BLOCK)
        if (table->blocks[code / CODES_IN_BLOCK])
            has[first_byte(code)] = false;

    for (int i = 0; i < QUIET_RANGES; i++) {
        int start = seeds[i], end = seeds[i];
        while (end < 0xFF && has[end]) // no text has 0xFF, and without it the count fits a byte
            end++;
        while (start > 0 && has[start - 1])
            start--;
        memset(quiet->lowest[i], start, sizeof quiet->lowest[i]);
        memset(quiet->count[i], end - start, sizeof quiet->count[i]);
    }
}

static bool is_ascii(const uint8_t *text) {
    uint64_t all = 0;
    for (int at = 0; at < SCANNED; at += sizeof all)
        all |= load64(text + at);
    return !(all & 0x8080808080808080);
}

static uint64_t suspects_in(const quiet_bytes *quiet, const uint8_t *text) {
    uint8_t flags[SCANNED];
    for (int part = 0; part < SCANNED; part += 16) {
        for (int at = 0; at < 16; at++) {
            uint8_t byte = text[part + at], is_suspect = 1;
            for (int i = 0; i < QUIET_RANGES; i++)
                is_suspect &= (uint8_t)(byte - quiet->lowest[i][at]) >= quiet->count[i][at];
            flags[part + at] = is_suspect;
        }
    }
    uint64_t suspects = 0;
    for (int at = 0; at < SCANNED; at += 8) // the product gathers eight flags in its top byte
        suspects |= load64(flags + at) * 0x0102040810204080 >> 56 << at;
    return suspects;
}

bool find_suspects(scan *scan) {
    const quiet_bytes *quiet = scan->quiet;
    const uint8_t *text = scan->text;
    size_t start = scan->end, length = scan->length;
    uint64_t suspects = 0;
    for (; length - start >= SCANNED; start += SCANNED) {
        if (quiet->all_ascii && is_ascii(text + start))
            continue;
        if ((suspects = suspects_in(quiet, text + start)))
            break;
    }
    if (!suspects)
        for (size_t at = start; at < length; at++)
            suspects |= (uint64_t)!quiet->has[text[at]] << (at - start);
    scan->start = start;
    scan->end = smaller(start + SCANNED, length);
    return (scan->suspects = suspects);
}
