// From a str to its UTF-8.
#include "python/objects.h"

// In characters. Below the first, a closer look costs more than it saves. Above the second, a copy
// with four bytes for each would no longer stay in the processor's cache.
enum { WORTH_A_LOOK = 512, LONGEST_COPIED = 256 << 10, BLOCK = 16 };

static text_bytes by_python(PyObject *text, tm_encoding encoding) {
    PyObject *owner;
    if (encoding == TM_UTF8_OR_BYTES && PyBytes_Check(text))
        owner = Py_NewRef(text);
    else if (encoding == TM_UTF8_WITH_SURROGATES)
        owner = PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass");
    else
        owner = PyUnicode_AsUTF8String(text);
    Py_ssize_t length = 0;
    char *bytes = NULL;
    if (owner)
        PyBytes_AsStringAndSize(owner, &bytes, &length);
    return (text_bytes){owner, (const uint8_t *)bytes, length};
}

// The loops have no branch, so that the compiler can do several characters at once. Most blocks of
// most texts are ASCII. It returns NULL at a surrogate, or at a character of four bytes.
static uint8_t *write_block(uint8_t *out, const Py_UCS4 *codes) {
    uint32_t all = 0, spelled[BLOCK], widths[BLOCK], is_rare = 0;
    for (int i = 0; i < BLOCK; i++)
        all |= codes[i];
    if (all < 0x80) {
        uint8_t bytes[BLOCK];
        for (int i = 0; i < BLOCK; i++)
            bytes[i] = codes[i];
        return (uint8_t *)memcpy(out, bytes, BLOCK) + BLOCK;
    }
    for (int i = 0; i < BLOCK; i++) {
        int32_t code = codes[i], last = code & 0x3F, middle = code >> 6 & 0x3F;
        int32_t two = 0x80C0 | middle | last << 8,
                three = 0x8080E0 | code >> 12 | middle << 8 | last << 16;
        spelled[i] = code < 0x80 ? code : code < 0x800 ? two : three;
        widths[i] = 1 + (code >= 0x80) + (code >= 0x800);
        is_rare |= (code & 0xF800) == 0xD800;
    }
    if (UNLIKELY(is_rare || all > 0xFFFF))
        return NULL;
    for (int i = 0; i < BLOCK; out += widths[i++])
        memcpy(out, &spelled[i], sizeof *spelled);
    return out;
}

// Returns the end of what it wrote, or NULL if there is a surrogate.
static uint8_t *write_utf8(uint8_t *out, const Py_UCS4 *codes, size_t count) {
    for (size_t at = 0; at < count;) {
        uint8_t *end = count - at >= BLOCK ? write_block(out, codes + at) : NULL;
        if (LIKELY(end)) {
            out = end, at += BLOCK;
            continue;
        }
        for (size_t stop = smaller(at + BLOCK, count); at < stop; at++) {
            if (codes[at] - 0xD800 < 0x800)
                return NULL;
            out += write_character(out, codes[at]);
        }
    }
    return out;
}

// Python's own encoder takes one character at a time, which is a sixth of all the work of encoding.
static text_bytes in_blocks(PyObject *text, size_t count, tm_encoding encoding) {
    Py_UCS4 *codes = PyUnicode_AsUCS4Copy(text);
    PyObject *owner = codes ? PyBytes_FromStringAndSize(NULL, WIDEST_CHARACTER * count) : NULL;
    uint8_t *start = owner ? (uint8_t *)PyBytes_AsString(owner) : NULL;
    uint8_t *end = start ? write_utf8(start, codes, count) : NULL;
    PyMem_Free(codes);
    if (end || !owner)
        return (text_bytes){owner, start, end - start};
    Py_DECREF(owner);
    return by_python(text, encoding);
}

// An ASCII str is its own UTF-8. Any other would keep the copy that it was asked for.
text_bytes bytes_of(PyObject *text, tm_encoding encoding) {
    Py_ssize_t length = PyUnicode_CheckExact(text) ? PyUnicode_GetLength(text) : 0;
    if (length < WORTH_A_LOOK)
        return by_python(text, encoding);
    PyObject *answer = PyObject_CallMethod(text, "isascii", NULL);
    if (!answer)
        return (text_bytes){0};
    bool is_ascii = answer == Py_True;
    Py_DECREF(answer);
    if (is_ascii)
        return (text_bytes){Py_NewRef(text), (const uint8_t *)PyUnicode_AsUTF8AndSize(text, NULL),
                            length};
    return length <= LONGEST_COPIED ? in_blocks(text, length, encoding) : by_python(text, encoding);
}
