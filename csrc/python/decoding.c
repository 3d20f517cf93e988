// The calls that turn ids into text.
#include "python/objects.h"

static tm_status read_list(PyObject *list, tm_ids *pieces) {
    size_t count = PyList_Size(list);
    TRY(reserve_ids(pieces, count));
    for (size_t i = 0; i < count; i++) {
        // Only an exact int, whose conversion runs no Python code that could change the list.
        PyObject *item = PyList_GetItem(list, i);
        int overflow;
        long value = PyLong_CheckExact(item) ? PyLong_AsLongAndOverflow(item, &overflow) : -1;
        pieces->items[i] = smaller(value, UINT32_MAX);
    }
    pieces->count = count;
    return TM_OK;
}

// A copy, so that no other thread can change an id after it has been checked.
static tm_status read_buffer(PyObject *buffer, tm_ids *pieces) {
    Py_buffer view;
    if (PyObject_GetBuffer(buffer, &view, PyBUF_SIMPLE))
        return TM_UNKNOWN_ID;
    tm_status status = append_ids(pieces, view.buf, view.len / sizeof *pieces->items);
    PyBuffer_Release(&view);
    return status;
}

static PyObject *decode(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    const char *errors = has_arguments(count, 3) ? PyUnicode_AsUTF8AndSize(args[2], NULL) : NULL;
    if (!errors)
        return NULL;
    const tm_decoder *decoder = PyLong_AsVoidPtr(args[0]);
    tm_ids pieces = {0};
    tm_bytes text = {0};
    tm_status status = (PyList_Check(args[1]) ? read_list : read_buffer)(args[1], &pieces);
    if (status == TM_OK) {
        PyThreadState *released = release_gil_for(pieces.count);
        status = tm_decode(decoder, &pieces, &text);
        take_gil_back(released);
    }
    tm_free(pieces.items);
    PyObject *result = status == TM_OK
                           ? PyUnicode_DecodeUTF8((char *)text.items, text.count, errors)
                           : raise_status(status);
    tm_free(text.items);
    return result;
}

PyMethodDef decoding_functions[] = {
    FAST_CALL(decode),
    {0},
};
