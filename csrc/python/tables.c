// Tables of strings, as runtime/tables.h lays them out.
#include "python/objects.h"

static PyObject *unpack_strings(PyObject *module, PyObject *args) {
    (void)module;
    const char *bytes, *offsets;
    Py_ssize_t size, offsets_size;
    if (!PyArg_ParseTuple(args, "y#y#", &bytes, &size, &offsets, &offsets_size))
        return NULL;
    Py_ssize_t count = offsets_size / sizeof(uint32_t) - 1;
    PyObject *list = PyList_New(count);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        size_t end = smaller(load32(offsets + 4 * (i + 1)), size);
        size_t start = smaller(load32(offsets + 4 * i), end);
        PyObject *text = PyUnicode_DecodeUTF8(bytes + start, end - start, NULL);
        if (text)
            PyList_SetItem(list, i, text);
        else
            Py_CLEAR(list);
    }
    return list;
}

// Python's own encoder would make an object of each string, and a vocabulary has a quarter of a
// million. `codes` is room to work in. For `short_marks`, see fast/stages/spelling.py.
static tm_status append_string(PyObject *text, bool short_marks, tm_ids *codes, tm_bytes *table) {
    enum { MARK = 0x2581 };
    if (PyBytes_Check(text))
        return append_text(table,
                           (substring){(uint8_t *)PyBytes_AsString(text), PyBytes_Size(text)});
    Py_ssize_t length = PyUnicode_GetLength(text);
    if (length < 0)
        return TM_STOPPED;
    TRY(reserve_ids(codes, length + 1));
    TRY(reserve_bytes(table, WIDEST_CHARACTER * length));
    if (!PyUnicode_AsUCS4(text, codes->items, length, false))
        return TM_STOPPED;
    uint8_t *out = table->items + table->count;
    for (const uint32_t *code = codes->items; code < codes->items + length; code++) {
        if (short_marks && *code == ' ')
            return TM_OK;
        out += write_character(out, short_marks && *code == MARK ? ' ' : *code);
    }
    table->count = out - table->items;
    return TM_OK;
}

static tm_status append_strings(PyObject *texts, bool short_marks, tm_ids *codes, tm_bytes *table) {
    size_t count = PyTuple_Size(texts), head = (count + 2) * sizeof(uint32_t);
    TRY(reserve_bytes(table, head));
    memcpy(table->items, (uint32_t[]){count, 0}, 2 * sizeof(uint32_t));
    table->count = head;
    for (size_t i = 0; i < count; i++) {
        TRY(append_string(PyTuple_GetItem(texts, i), short_marks, codes, table));
        if (table->count > UINT32_MAX)
            return TM_BAD_MODEL;
        ((uint32_t *)table->items)[2 + i] = table->count - head;
    }
    return TM_OK;
}

static PyObject *pack_strings(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    PyObject *texts = has_arguments(count, 2) ? PySequence_Tuple(args[0]) : NULL;
    if (!texts)
        return NULL;
    tm_ids codes = {0};
    tm_bytes table = {0};
    tm_status status = append_strings(texts, args[1] == Py_True, &codes, &table);
    PyObject *result = status == TM_OK ? PyBytes_FromStringAndSize((char *)table.items, table.count)
                                       : raise_status(status);
    Py_DECREF(texts);
    tm_free(codes.items);
    tm_free(table.items);
    return result;
}

PyMethodDef table_functions[] = {
    FAST_CALL(pack_strings),
    {"unpack_strings", unpack_strings, METH_VARARGS, NULL},
    {0},
};
