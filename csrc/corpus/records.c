// Finding the documents in a block of whole records. It is the twin of corpus/documents.py.
#include "corpus/json_line.h"
#include "corpus/texts.h"

// Where the separator that starts here ends, or NULL. Its newlines also match CRLF.
static const uint8_t *past_separator(const uint8_t *at, const uint8_t *end, substring separator) {
    for (size_t i = 0; i < separator.length; i++, at++) {
        at += separator.bytes[i] == '\n' && at < end && *at == '\r';
        if (at == end || *at != separator.bytes[i])
            return NULL;
    }
    return at;
}

// Returns the record that starts at `*at`, and moves past its separator.
static substring next_record(const uint8_t **at, const uint8_t *end, substring separator) {
    const uint8_t *start = *at, *found = start;
    for (; (found = memchr(found, separator.bytes[0], end - found)); found++)
        if ((*at = past_separator(found, end, separator)))
            return (substring){start, found - start};
    *at = end;
    return (substring){start, end - start};
}

static bool is_line_end(uint8_t byte) {
    return byte == '\n' || byte == '\r';
}

static substring without_line_ends(substring record) {
    while (record.length && is_line_end(record.bytes[0]))
        record.bytes++, record.length--;
    while (record.length && is_line_end(record.bytes[record.length - 1]))
        record.length--;
    return record;
}

static bool is_blank(substring record) {
    for (size_t i = 0; i < record.length; i++)
        if (record.bytes[i] != ' ' && record.bytes[i] != '\t' && !is_line_end(record.bytes[i]))
            return false;
    return true;
}

static size_t count_newlines(const uint8_t *at, const uint8_t *end) {
    size_t count = 0;
    for (; (at = memchr(at, '\n', end - at)); at++)
        count++;
    return count;
}

// Appends the record's document, for which there is room, and says whether it has one.
static bool copy_document(substring record, tm_record_form form, tm_bytes *texts) {
    uint8_t *out = texts->items + texts->count, *end = out + record.length;
    if (!form.field)
        memcpy(out, record.bytes, record.length);
    else if (!(end = copy_field(record, (substring){form.field, form.field_length}, out)))
        return false;
    texts->count = end - texts->items;
    return true;
}

tm_status tm_scan_records(const uint8_t *block, size_t length, tm_record_form form,
                          tm_records *records) {
    if (length > UINT32_MAX)
        return TM_TOO_LONG;
    if (!form.separator_length)
        return TM_REFUSED;
    // No document is longer than its record.
    TRY(reserve_bytes(&records->texts, length + COPIED_AT_ONCE));
    TRY(append_ids(&records->offsets, &(uint32_t){0}, 1));
    substring separator = {form.separator, form.separator_length};
    bool by_line = separator.length == 1 && separator.bytes[0] == '\n';
    bool is_all_utf8 = is_long_utf8((substring){block, length});

    for (const uint8_t *at = block, *end = block + length; at < end;) {
        const uint8_t *start = at;
        substring record = without_line_ends(next_record(&at, end, separator));
        uint32_t line = records->line_count + (by_line ? 0 : count_newlines(start, record.bytes));
        records->line_count += by_line ? at[-1] == '\n' : count_newlines(start, at);
        if (is_blank(record))
            continue;
        if ((is_all_utf8 || is_long_utf8(record)) && copy_document(record, form, &records->texts)) {
            TRY(append_ids(&records->offsets, &(uint32_t){records->texts.count}, 1));
            TRY(append_ids(&records->lines, &line, 1));
        } else {
            uint32_t offset = record.bytes - block;
            TRY(append_ids(&records->left_out, (uint32_t[]){line, offset, offset + record.length},
                           3));
        }
    }
    return TM_OK;
}
