#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "allocate.h"
#include "binding.h"
#include "bits.h"
#include "cpm.h"

enum {
    // Shorter work is done before another thread could use the GIL.
    WORTH_RELEASING_THE_GIL = 1024,
    WORTH_NOT_COPYING = 2048,
    // In characters. A thread pays for its start, and for its cold cache, only beyond this.
    WORTH_A_THREAD = 128 << 10,
    LARGEST_SLICE = 512 << 10,
    SLICES_PER_THREAD = 8,
};

static PyObject *raise_status(tm_status status) {
    if (status == TM_TOO_LONG)
        PyErr_SetString(PyExc_ValueError, "a text must be under 4 GiB; encode it in parts");
    else if (status == TM_UNKNOWN_ID)
        PyErr_SetString(PyExc_LookupError, "an id is out of range");
    else
        PyErr_NoMemory();
    return NULL;
}

static bool has_arguments(Py_ssize_t given, Py_ssize_t needed) {
    if (given != needed)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, got %zd", needed, given);
    return given == needed;
}

static PyThreadState *release_gil_for(size_t work) {
    return work >= WORTH_RELEASING_THE_GIL ? PyEval_SaveThread() : NULL;
}

static void take_gil_back(PyThreadState *released) {
    if (released)
        PyEval_RestoreThread(released);
}

// A text's bytes, which last as long as `owner`. That is NULL if an exception is set.
typedef struct {
    PyObject *owner;
    const uint8_t *bytes;
    size_t length;
} text_bytes;

static PyObject *encoded(PyObject *text, tm_encoding encoding) {
    if (encoding == TM_UTF8_OR_BYTES && PyBytes_Check(text))
        return Py_NewRef(text);
    if (encoding == TM_UTF8_WITH_SURROGATES)
        return PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass");
    return encoding == TM_LATIN1 ? PyUnicode_AsLatin1String(text) : PyUnicode_AsUTF8String(text);
}

// An ASCII str is its own UTF-8. Any other would keep the copy that it was asked for.
static text_bytes bytes_of(PyObject *text, tm_encoding encoding) {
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

// ---- One text

// The labels already exist, so a list of ids costs no new int.
static PyObject *label(const tm_ids *pieces, PyObject *labels) {
    if (labels == Py_None)
        return PyLong_FromSize_t(pieces->count);
    PyObject *list = PyList_New(pieces->count);
    for (size_t i = 0; list && i < pieces->count; i++) {
        PyObject *item = PyTuple_GetItem(labels, pieces->items[i]);
        if (item) {
            Py_INCREF(item);
            PyList_SetItem(list, i, item);
        } else {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyObject *encode(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    if (!has_arguments(count, 4))
        return NULL;
    text_bytes text = bytes_of(args[2], PyLong_AsLong(args[1]));
    if (!text.owner)
        return NULL;
    tm_engine *engine = PyLong_AsVoidPtr(args[0]);
    tm_ids pieces = {0};
    PyThreadState *released = release_gil_for(text.length);
    tm_status status = tm_encode(engine, text.bytes, text.length, &pieces);
    take_gil_back(released);
    Py_DECREF(text.owner);
    PyObject *result = status == TM_OK ? label(&pieces, args[3]) : raise_status(status);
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

// ---- A batch

// The GIL guards all of this.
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

static tm_status check(void *context) {
    tuple_source *source = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    if (!source->exception && PyErr_CheckSignals())
        stop(source);
    tm_status status = source->exception ? TM_STOPPED : TM_OK;
    PyGILState_Release(gil);
    return status;
}

static tm_status lend(void *context, tm_slice *slice) {
    tuple_source *source = context;
    PyGILState_STATE gil = PyGILState_Ensure();
    end_loan(context, slice);
    slice->count = 0;
    if (check(source) == TM_OK && !fill_slice(source, slice))
        stop(source);
    tm_status status = source->exception ? TM_STOPPED : TM_OK;
    PyGILState_Release(gil);
    return status;
}

static PyObject *encode_batch(PyObject *module, PyObject *args) {
    (void)module;
    PyObject *engine_at, *texts, *out_at, *ends_at;
    int encoding;
    Py_ssize_t threads;
    if (!PyArg_ParseTuple(args, "OiO!nOO", &engine_at, &encoding, &PyTuple_Type, &texts, &threads,
                          &out_at, &ends_at))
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
    threads += !threads;
    source.slice_size =
        smaller(characters / threads / SLICES_PER_THREAD + WORTH_A_THREAD / 8, LARGEST_SLICE);

    PyThreadState *released = PyEval_SaveThread();
    // Memory that is never touched costs nothing, and growing it later would.
    tm_status status = reserve_ids(out, characters / 2);
    if (status == TM_OK)
        status = tm_encode_batch(engine, (tm_source){lend, end_loan, check, &source}, threads, out,
                                 ends);
    trim_ids(out);
    PyEval_RestoreThread(released);

    if (source.exception) {
        PyErr_SetObject((PyObject *)Py_TYPE(source.exception), source.exception);
        Py_DECREF(source.exception);
        return NULL;
    }
    return status == TM_OK ? Py_NewRef(Py_None) : raise_status(status);
}

// ---- Decoding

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
    size_t count = view.len / sizeof *pieces->items;
    tm_status status = reserve_ids(pieces, count);
    if (status == TM_OK && (pieces->count = count))
        memcpy(pieces->items, view.buf, count * sizeof *pieces->items);
    PyBuffer_Release(&view);
    return status;
}

static tm_status decode_below(const tm_engine *engine, const tm_ids *pieces, uint32_t limit,
                              tm_bytes *text) {
    bool beyond = false;
    for (size_t i = 0; i < pieces->count; i++)
        beyond |= pieces->items[i] >= limit;
    return beyond ? TM_UNKNOWN_ID : tm_decode(engine, pieces->items, pieces->count, text);
}

static PyObject *decode(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    const char *errors = has_arguments(count, 4) ? PyUnicode_AsUTF8AndSize(args[3], NULL) : NULL;
    if (!errors)
        return NULL;
    const tm_engine *engine = PyLong_AsVoidPtr(args[0]);
    uint32_t limit = PyLong_AsSize_t(args[2]);
    tm_ids pieces = {0};
    tm_bytes text = {0};
    tm_status status = (PyList_Check(args[1]) ? read_list : read_buffer)(args[1], &pieces);
    if (status == TM_OK) {
        PyThreadState *released = release_gil_for(pieces.count);
        status = decode_below(engine, &pieces, limit, &text);
        take_gil_back(released);
    }
    tm_free(pieces.items);
    PyObject *result = status == TM_OK
                           ? PyUnicode_DecodeUTF8((char *)text.items, text.count, errors)
                           : raise_status(status);
    tm_free(text.items);
    return result;
}

// ---- The module

#define FAST_CALL(name) {#name, (PyCFunction)(void (*)(void))name, METH_FASTCALL, NULL}

bool py_add_functions(uintptr_t module) {
    static PyMethodDef functions[] = {
        FAST_CALL(encode),
        FAST_CALL(decode),
        FAST_CALL(cut),
        {"encode_batch", encode_batch, METH_VARARGS, NULL},
        {0},
    };
    PyGILState_STATE gil = PyGILState_Ensure();
    bool added = PyModule_AddFunctions((PyObject *)module, functions) == 0;
    PyErr_Clear();
    PyGILState_Release(gil);
    return added;
}
