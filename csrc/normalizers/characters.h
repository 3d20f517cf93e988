// What becomes of each character, for the normalizers that change one at a time.
#ifndef TM_CHARACTERS_H
#define TM_CHARACTERS_H

#include "normalizers/code_table.h"
#include "normalizers/normalizer.h"

typedef struct {
    code_table entries; // see TM_KEEP
    strings replacements;
} mapping;

// Reads the tables mapping and replacements.
tm_status read_mapping(mapping *mapping, tables *tables);

ALWAYS_INLINE substring replacement_for(const mapping *mapping, uint16_t entry) {
    return string_at(mapping->replacements, entry - TM_FIRST_REPLACEMENT);
}

#endif
