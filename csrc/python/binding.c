// The module, its errors, and the way back into Python for a stage that runs there.
#include "python/objects.h"

PyObject *raise_status(tm_status status) {
    if (PyErr_Occurred()) // by a stage that runs in Python
        return NULL;
    switch (status) {
    case TM_NO_MEMORY:
        return PyErr_NoMemory();
    case TM_BAD_MODEL:
        return PyErr_Format(PyExc_ValueError,
                            "the model is malformed, or is past the C core's limits of 16 million "
                            "pieces and 128 stages");
    case TM_TOO_LONG:
        return PyErr_Format(PyExc_ValueError,
                            "a text must be under 4 GiB, or 2 GiB for spans; encode it in parts");
    case TM_UNKNOWN_ID:
        return PyErr_Format(PyExc_LookupError, "an id is out of range");
    case TM_REFUSED:
        return PyErr_Format(PyExc_LookupError, "the model cannot encode a character of the text");
    case TM_TOO_MUCH_WORK:
        return PyErr_Format(PyExc_ValueError,
                            "a regular expression of this model backtracks too much on this text");
    default:
        return PyErr_Format(PyExc_SystemError, "the C core gave the unexpected status %d", status);
    }
}

static PyObject *check_status(PyObject *module, PyObject *status) {
    (void)module;
    long value = PyLong_AsLong(status);
    return value == TM_OK ? Py_NewRef(Py_None) : raise_status(value);
}

static void release_hidden(PyObject *capsule) {
    Py_DECREF((PyObject *)PyCapsule_GetPointer(capsule, NULL));
}

static PyObject *hide_from_collector(PyObject *module, PyObject *value) {
    (void)module;
    PyObject *capsule = PyCapsule_New(value, NULL, release_hidden);
    if (capsule)
        Py_INCREF(value);
    return capsule;
}

tm_status py_run_stage(void *callable, const uint8_t *text, size_t length, bool opens_text,
                       unsigned flags, tm_bytes *out) {
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *answer =
        PyObject_CallFunction(callable, "y#iI", text, (Py_ssize_t)length, opens_text, flags);
    char *bytes;
    Py_ssize_t size;
    // The exception stays set, and comes out of the call that started the encoding.
    tm_status status = answer && PyBytes_AsStringAndSize(answer, &bytes, &size) == 0
                           ? append_text(out, (substring){(const uint8_t *)bytes, size})
                           : TM_STOPPED;
    Py_XDECREF(answer);
    PyGILState_Release(gil);
    return status;
}

bool py_add_functions(uintptr_t module) {
    static PyMethodDef own[] = {
        {"check_status", check_status, METH_O, NULL},
        {"hide_from_collector", hide_from_collector, METH_O, NULL},
        {0},
    };
    PyMethodDef *lists[] = {
        own, text_functions, batch_functions, decoding_functions, table_functions, hook_functions};
    PyGILState_STATE gil = PyGILState_Ensure();
    bool added = true;
    for (size_t i = 0; added && i < sizeof lists / sizeof *lists; i++)
        added = PyModule_AddFunctions((PyObject *)module, lists[i]) == 0;
    PyErr_Clear();
    PyGILState_Release(gil);
    return added;
}
