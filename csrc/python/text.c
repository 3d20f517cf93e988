// The calls that take one text.
#include "python/objects.h"

enum { FIRST_ROOM = 16 << 10 }; // ids; so that most texts need one allocation

static PyObject *encode(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    if (!has_arguments(count, 6))
        return NULL;
    int parses = PyObject_IsTrue(args[3]), adds = parses < 0 ? -1 : PyObject_IsTrue(args[4]);
    text_bytes text = adds < 0 ? (text_bytes){0} : bytes_of(args[2], PyLong_AsLong(args[1]));
    if (!text.owner)
        return NULL;
    tm_engine *engine = PyLong_AsVoidPtr(args[0]);
    unsigned flags = parses * TM_PARSE_SPECIAL | adds * TM_ADD_SPECIAL;
    tm_ids pieces = {0};
    PyThreadState *released = release_gil_for(text.length);
    tm_status status = reserve_ids(&pieces, smaller(text.length, FIRST_ROOM) + 32);
    if (status == TM_OK)
        status = tm_encode(engine, text.bytes, text.length, flags, &pieces);
    take_gil_back(released);
    Py_DECREF(text.owner);
    PyObject *result = status == TM_OK ? list_of_labels(&pieces, args[5]) : raise_status(status);
    tm_free(pieces.items);
    return result;
}

static PyObject *substrings(PyObject *text, const uint8_t *bytes, const tm_ids *ends) {
    PyObject *list = PyList_New(ends->count);
    for (size_t i = 0, at = 0, start = 0, end = 0; list && i < ends->count; i++, start = end) {
        for (; at < ends->items[i]; at++)
            end += !continues_character(bytes[at]);
        PyObject *word = PyUnicode_Substring(text, start, end);
        if (word)
            PyList_SetItem(list, i, word);
        else
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *cut(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    if (!has_arguments(count, 2))
        return NULL;
    text_bytes text = bytes_of(args[1], TM_UTF8_WITH_SURROGATES);
    if (!text.owner)
        return NULL;
    const tm_jieba *jieba = PyLong_AsVoidPtr(args[0]);
    tm_ids ends = {0};
    PyThreadState *released = release_gil_for(text.length);
    tm_status status = tm_jieba_cut(jieba, text.bytes, text.length, &ends);
    take_gil_back(released);
    PyObject *result =
        status == TM_OK ? substrings(args[1], text.bytes, &ends) : raise_status(status);
    Py_DECREF(text.owner);
    tm_free(ends.items);
    return result;
}

PyMethodDef text_functions[] = {
    FAST_CALL(encode),
    FAST_CALL(cut),
    {0},
};
