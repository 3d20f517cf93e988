// What the files of the binding share. Each includes this first, as Python.h must be.
#ifndef TM_OBJECTS_H
#define TM_OBJECTS_H

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "python/binding.h"
#include "runtime/text.h"

enum {
    // Shorter work is done before another thread could use the GIL.
    WORTH_RELEASING_THE_GIL = 1024,
    WORTH_NOT_COPYING = 2048,
};

// Each file's functions for the module.
extern PyMethodDef text_functions[], batch_functions[], decoding_functions[], table_functions[];

#define FAST_CALL(name) {#name, (PyCFunction)(void (*)(void))name, METH_FASTCALL, NULL}

// Sets the exception for a status, unless one is set, and returns NULL.
PyObject *raise_status(tm_status status);

static inline bool has_arguments(Py_ssize_t given, Py_ssize_t needed) {
    if (given != needed)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, got %zd", needed, given);
    return given == needed;
}

static inline PyThreadState *release_gil_for(size_t work) {
    return work >= WORTH_RELEASING_THE_GIL ? PyEval_SaveThread() : NULL;
}

static inline void take_gil_back(PyThreadState *released) {
    if (released)
        PyEval_RestoreThread(released);
}

// A text's bytes, which last as long as `owner`. That is NULL if an exception is set.
typedef struct {
    PyObject *owner;
    const uint8_t *bytes;
    size_t length;
} text_bytes;

static inline PyObject *encoded(PyObject *text, tm_encoding encoding) {
    if (encoding == TM_UTF8_OR_BYTES && PyBytes_Check(text))
        return Py_NewRef(text);
    if (encoding == TM_UTF8_WITH_SURROGATES)
        return PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass");
    return PyUnicode_AsUTF8String(text);
}

// An ASCII str is its own UTF-8. Any other would keep the copy that it was asked for.
static inline text_bytes bytes_of(PyObject *text, tm_encoding encoding) {
    Py_ssize_t length = 0;
    char *bytes = NULL;
    if (PyUnicode_CheckExact(text) && PyUnicode_GetLength(text) >= WORTH_NOT_COPYING) {
        PyObject *is_ascii = PyObject_CallMethod(text, "isascii", NULL);
        if (!is_ascii)
            return (text_bytes){0};
        if (is_ascii == Py_True)
            bytes = (char *)PyUnicode_AsUTF8AndSize(text, &length);
        Py_DECREF(is_ascii);
    }
    PyObject *owner = bytes ? Py_NewRef(text) : encoded(text, encoding);
    if (owner && !bytes)
        PyBytes_AsStringAndSize(owner, &bytes, &length);
    return (text_bytes){owner, (const uint8_t *)bytes, length};
}

#endif
