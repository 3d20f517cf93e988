// What becomes of each character, for the normalizers that change one at a time.
#ifndef TM_CHARACTERS_H
#define TM_CHARACTERS_H

#include "normalizers/normalizer.h"

typedef struct {
    const uint16_t *entries; // by code point; see TM_KEEP
    strings replacements;
} mapping;

// Reads the tables mapping and replacements.
mapping read_mapping(tables *tables);

ALWAYS_INLINE substring replacement_for(const mapping *mapping, uint32_t code) {
    return string_at(mapping->replacements, mapping->entries[code] - TM_FIRST_REPLACEMENT);
}

#endif
