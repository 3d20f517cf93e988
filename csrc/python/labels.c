// Turning pieces into the list that `encode` or `pieces` returns.
//
// Each piece has a label, its id or its text, that was made once. So a list costs no new object,
// only a reference for each item.
#include "python/objects.h"

// The limited API reaches an item only through a call, and two calls for each id are a sixth of the
// time of `encode`. So for the Pythons whose layouts we know, the items are reached directly.
enum { PYTHON_3_14 = 0x030E0000, FIRST_UNKNOWN_PYTHON = 0x030F0000 };

#if defined(PYPY_VERSION) || defined(GRAALVM_PYTHON)
#define KNOWS_LAYOUTS false
#else
#define KNOWS_LAYOUTS (Py_Version < FIRST_UNKNOWN_PYTHON)
#endif

typedef struct {
    PyVarObject header;
    PyObject **items;
} list_layout;

static PyObject **items_of_tuple(PyObject *tuple) {
    char *after_header = (char *)((PyVarObject *)tuple + 1);
    return (PyObject **)(after_header + (Py_Version >= PYTHON_3_14 ? sizeof(Py_hash_t) : 0));
}

// These return false at a piece that has no label.
static bool fill_directly(PyObject *list, tm_ids pieces, PyObject *labels) {
    PyObject **from = items_of_tuple(labels), **to = ((list_layout *)list)->items;
    size_t label_count = Py_SIZE(labels);
    // The objects lie all over memory, so all are asked for before any is touched.
    size_t filled = 0;
    for (; filled < pieces.count; filled++) {
        uint32_t piece = pieces.items[filled];
        if (UNLIKELY(piece >= label_count || from[piece] == Py_None))
            break;
        to[filled] = from[piece];
        PREFETCH_TO_WRITE(to[filled]);
    }
    for (size_t i = 0; i < filled; i++)
        Py_INCREF(to[i]);
    return filled == pieces.count;
}

static bool fill_by_calls(PyObject *list, tm_ids pieces, PyObject *labels) {
    for (size_t i = 0; i < pieces.count; i++) {
        PyObject *label = PyTuple_GetItem(labels, pieces.items[i]);
        if (!label || label == Py_None)
            return false;
        PyList_SetItem(list, i, Py_NewRef(label));
    }
    return true;
}

PyObject *list_of_labels(const tm_ids *pieces, PyObject *labels) {
    if (labels == Py_None)
        return PyLong_FromSize_t(pieces->count);
    bool is_direct = KNOWS_LAYOUTS && PyTuple_CheckExact(labels);
    PyObject *list = PyList_New(pieces->count);
    if (!list || (is_direct ? fill_directly : fill_by_calls)(list, *pieces, labels))
        return list;
    Py_DECREF(list);
    return PyErr_Format(PyExc_LookupError, "a piece has no id");
}
