// Taking a document out of a line of JSON. It is the twin of corpus/json_lines.py.
#ifndef TM_JSON_LINE_H
#define TM_JSON_LINE_H

#include "runtime/text.h"

enum { COPIED_AT_ONCE = 16 };

// Writes the field's text to `out`, and returns where it ends. `out` needs room for the line and
// COPIED_AT_ONCE bytes more. The line must be UTF-8.
//
// The whole line is checked, so that no line passes here that Python's `json` would refuse. NULL
// means that the line is bad or merely unusual, and that Python must decide.
uint8_t *copy_field(substring line, substring field, uint8_t *out);

#endif
