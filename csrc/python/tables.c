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

static tm_status append_strings(PyObject *texts, size_t count, tm_bytes *table) {
    size_t head = (count + 2) * sizeof(uint32_t);
    TRY(reserve_bytes(table, head));
    memcpy(table->items, (uint32_t[]){count, 0}, 2 * sizeof(uint32_t));
    table->count = head;
    for (size_t i = 0; i < count; i++) {
        PyObject *item = PyTuple_GetItem(texts, i);
        text_bytes text =
            bytes_of(item, PyBytes_Check(item) ? TM_UTF8_OR_BYTES : TM_UTF8_WITH_SURROGATES);
        tm_status status =
            text.owner ? append_text(table, (substring){text.bytes, text.length}) : TM_STOPPED;
        Py_XDECREF(text.owner);
        TRY(table->count > UINT32_MAX ? TM_BAD_MODEL : status);
        ((uint32_t *)table->items)[2 + i] = table->count - head;
    }
    return TM_OK;
}

static PyObject *pack_strings(PyObject *module, PyObject *given) {
    (void)module;
    PyObject *texts = PySequence_Tuple(given);
    if (!texts)
        return NULL;
    tm_bytes table = {0};
    tm_status status = append_strings(texts, PyTuple_Size(texts), &table);
    PyObject *result = status == TM_OK ? PyBytes_FromStringAndSize((char *)table.items, table.count)
                                       : raise_status(status);
    Py_DECREF(texts);
    tm_free(table.items);
    return result;
}

PyMethodDef table_functions[] = {
    {"pack_strings", pack_strings, METH_O, NULL},
    {"unpack_strings", unpack_strings, METH_VARARGS, NULL},
    {0},
};
