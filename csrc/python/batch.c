// The call that takes many texts, and lends them to the threads of runtime/batch.c.
#include "python/objects.h"

enum {
    // In characters. A thread pays for its start, and for its cold cache, only beyond this.
    WORTH_A_THREAD = 128 << 10,
    LARGEST_SLICE = 512 << 10,
    SLICES_PER_THREAD = 8,
};

// A critical section on `texts` guards all of this.
typedef struct {
    PyObject *texts, *exception;
    tm_encoding encoding;
    size_t next, count, slice_size;
} tuple_source;

// It may be raised on one thread, and must come out on the caller's.
static PyObject *take_exception(void) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return value;
}

static Py_ssize_t length_of(PyObject *text) {
    return PyUnicode_Check(text) ? PyUnicode_GetLength(text) : PyBytes_Size(text);
}

static bool fill_slice(tuple_source *source, tm_slice *slice) {
    // The texts are claimed before any object is made. That can start a garbage collection, whose
    // finalizers let other threads run.
    size_t most = sizeof slice->texts / sizeof *slice->texts;
    size_t first = slice->first = source->next, end = smaller(source->count, first + most);
    for (size_t size = 0; source->next < end && size < source->slice_size; source->next++)
        size += length_of(PyTuple_GetItem(source->texts, source->next));
    end = source->next;

    if (!(slice->loan = PyList_New(0)))
        return false;
    for (size_t i = first; i < end; i++) {
        text_bytes text = bytes_of(PyTuple_GetItem(source->texts, i), source->encoding);
        bool kept = text.owner && PyList_Append(slice->loan, text.owner) == 0;
        Py_XDECREF(text.owner);
        if (!kept)
            return false;
        slice->texts[slice->count] = text.bytes;
        slice->lengths[slice->count++] = text.length;
    }
    return true;
}

static void end_loan(void *context, tm_slice *slice) {
    (void)context;
    PyGILState_STATE gil = PyGILState_Ensure();
    Py_XDECREF((PyObject *)slice->loan);
    slice->loan = NULL;
    PyGILState_Release(gil);
}

// Keeps the exception that is set. A signal's handler lets other threads run, so there may be two.
static void stop(tuple_source *source) {
    PyObject *exception = take_exception(), *earlier = source->exception;
    source->exception = exception;
    Py_XDECREF(earlier);
}

// Looks for a reason to stop. If there is none and a slice is given, it fills that.
static tm_status advance(tuple_source *source, tm_slice *slice) {
    tm_status status;
    Py_BEGIN_CRITICAL_SECTION(source->texts);
    if (PyErr_Occurred() || (!source->exception && PyErr_CheckSignals()))
        stop(source);
    if (slice && !source->exception && !fill_slice(source, slice))
        stop(source);
    status = source->exception ? TM_STOPPED : TM_OK;
    Py_END_CRITICAL_SECTION();
    return status;
}

static tm_status check(void *context) {
    PyGILState_STATE gil = PyGILState_Ensure();
    tm_status status = advance(context, NULL);
    PyGILState_Release(gil);
    return status;
}

static tm_status lend(void *context, tm_slice *slice) {
    PyGILState_STATE gil = PyGILState_Ensure();
    end_loan(context, slice);
    slice->count = 0;
    tm_status status = advance(context, slice);
    PyGILState_Release(gil);
    return status;
}

static PyObject *encode_batch(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *engine_at, *texts, *out_at, *ends_at;
    int encoding, flags;
    Py_ssize_t threads;
    if (!PyArg_ParseTuple(args, "OiO!inOO", &engine_at, &encoding, &PyTuple_Type, &texts, &flags,
                          &threads, &out_at, &ends_at))
        return NULL;
    tm_engine *engine = PyLong_AsVoidPtr(engine_at);
    tm_ids *out = PyLong_AsVoidPtr(out_at);
    int64_t *ends = PyLong_AsVoidPtr(ends_at);

    tuple_source source = {texts, NULL, encoding, .count = PyTuple_Size(texts)};
    size_t characters = 0;
    for (size_t i = 0; i < source.count; i++) {
        Py_ssize_t length = length_of(PyTuple_GetItem(source.texts, i));
        if (length < 0)
            return NULL;
        characters += length;
    }
    threads = smaller(threads, smaller(source.count, characters / WORTH_A_THREAD));
    bool has_helpers = threads > 1 && begin_using_helpers();
    if (!has_helpers)
        threads = 1;
    source.slice_size =
        smaller(characters / threads / SLICES_PER_THREAD + WORTH_A_THREAD / 8, LARGEST_SLICE);

    PyThreadState *released = PyEval_SaveThread();
    // Memory that is never touched costs nothing, and growing it later would.
    tm_status status = reserve_ids(out, characters / 2);
    tm_source lender = {lend, end_loan, check, run_as_python_thread, &source};
    if (status == TM_OK)
        status = tm_encode_batch(engine, lender, flags, threads, out, ends);
    if (has_helpers)
        end_using_helpers();
    trim_ids(out);
    PyEval_RestoreThread(released);

    if (source.exception) {
        PyErr_SetObject((PyObject *)Py_TYPE(source.exception), source.exception);
        Py_DECREF(source.exception);
        return NULL;
    }
    return status == TM_OK ? Py_NewRef(Py_None) : raise_status(status);
}

PyMethodDef batch_functions[] = {
    {"encode_batch", encode_batch, METH_VARARGS, NULL},
    {0},
};
