// What the files of the binding share. Each includes this first, as Python.h must be.
#ifndef TM_OBJECTS_H
#define TM_OBJECTS_H

#define PY_SSIZE_T_CLEAN
#ifndef Py_GIL_DISABLED // free-threaded Python has no limited API
#define Py_LIMITED_API 0x030B0000
#endif
#include <Python.h>

#include "python/binding.h"
#include "runtime/text.h"

// Without a GIL, a critical section lets one thread at a time use an object. Like the GIL, it is
// let go while the thread waits. With a GIL there is nothing to do, and the limited API has no
// macros.
#ifndef Py_BEGIN_CRITICAL_SECTION
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#endif

// Shorter work is done before another thread could use the GIL.
enum { WORTH_RELEASING_THE_GIL = 1024 };

// Each file's functions for the module.
extern PyMethodDef text_functions[], batch_functions[], decoding_functions[], table_functions[],
    hook_functions[];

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

// False means that Python is exiting, so the batch must start no helper threads. After true, call
// `end_using_helpers` once they are joined.
bool begin_using_helpers(void);
void end_using_helpers(void);
// The `run_helper` of a tm_source whose other functions take the GIL.
bool run_as_python_thread(void (*work)(void *), void *argument);

// A text's bytes, which last as long as `owner`. That is NULL if an exception is set.
typedef struct {
    PyObject *owner;
    const uint8_t *bytes;
    size_t length;
} text_bytes;

text_bytes bytes_of(PyObject *text, tm_encoding encoding);

// `labels` is a tuple with an object for each piece. If it is None, this gives only the count.
PyObject *list_of_labels(const tm_ids *pieces, PyObject *labels);

#endif
