#include "added_tokens/openings.h"

// With more first bytes than this, to test a block for each takes longer than to look up its pairs.
enum { MOST_LEADS = 12, BLOCK = 64 };

void openings_build(openings *self, strings texts) {
    for (uint32_t i = 0; i < texts.count; i++) {
        substring text = string_at(texts, i);
        if (text.length > 1)
            set_bit(self->pairs.bits, byte_pair(text.bytes[0], text.bytes[1]));
        for (int any = 0; text.length == 1 && any < 256; any++)
            set_bit(self->pairs.bits, byte_pair(text.bytes[0], any));

        lead own = {text.bytes[0], text.bytes[text.length > 1], text.length > 1 ? 0xFF : 0};
        lead *shared = self->leads;
        while (shared < self->leads + self->lead_count && shared->first != own.first)
            shared++;
        if (shared == self->leads + self->lead_count)
            self->leads[self->lead_count++] = own;
        shared->second_mask &= own.second_mask & ~(own.second ^ shared->second);
        shared->second &= shared->second_mask;
    }
}

// It has no branch within a lead, so that the compiler can test many bytes at once.
static bool block_has_lead(const openings *self, const uint8_t *block) {
    for (uint32_t i = 0; i < self->lead_count; i++) {
        lead lead = self->leads[i];
        uint8_t found = 0;
        for (size_t at = 0; at < BLOCK; at++)
            found |= (block[at] == lead.first) &
                     ((uint8_t)(block[at + 1] & lead.second_mask) == lead.second);
        if (found)
            return true;
    }
    return false;
}

size_t next_opening(const openings *self, segment text, size_t at) {
    // Most models' tokens all start with `<` or `[`. A space is too common to stop at.
    if (self->lead_count == 1 && self->leads[0].first != ' ') {
        const uint8_t *found = memchr(text.bytes + at, self->leads[0].first, text.length - at);
        return found ? (size_t)(found - text.bytes) : text.length;
    }
    while (at + 1 < text.length) {
        size_t end = smaller(at + BLOCK, text.length - 1);
        if (end - at == BLOCK && self->lead_count <= MOST_LEADS &&
            !block_has_lead(self, text.bytes + at))
            at = end;
        for (; at < end; at++)
            if (has_bit(self->pairs.bits, byte_pair(text.bytes[at], text.bytes[at + 1])))
                return at;
    }
    return at;
}
