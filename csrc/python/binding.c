#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "python/binding.h"
#include "runtime/text.h"

enum {
    // Shorter work is done before another thread could use the GIL.
    WORTH_RELEASING_THE_GIL = 1024,
    WORTH_NOT_COPYING = 2048,
    // In characters. A thread pays for its start, and for its cold cache, only beyond this.
    WORTH_A_THREAD = 128 << 10,
    LARGEST_SLICE = 512 << 10,
    SLICES_PER_THREAD = 8,
    FIRST_ROOM = 16 << 10, // ids; so that most texts need one allocation
};

static PyObject *raise_status(tm_status status) {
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
        return PyErr_Format(PyExc_ValueError, "a text must be under 4 GiB; encode it in parts");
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
    return PyUnicode_AsUTF8String(text);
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
        if (item && item != Py_None) {
            Py_INCREF(item);
            PyList_SetItem(list, i, item);
        } else {
            PyErr_SetString(PyExc_LookupError, "a piece has no id");
            Py_CLEAR(list);
        }
    }
    return list;
}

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
    PyObject *result = status == TM_OK ? label(&pieces, args[5]) : raise_status(status);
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
    if (PyErr_Occurred() || (!source->exception && PyErr_CheckSignals()))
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
    threads += !threads;
    source.slice_size =
        smaller(characters / threads / SLICES_PER_THREAD + WORTH_A_THREAD / 8, LARGEST_SLICE);

    PyThreadState *released = PyEval_SaveThread();
    // Memory that is never touched costs nothing, and growing it later would.
    tm_status status = reserve_ids(out, characters / 2);
    if (status == TM_OK)
        status = tm_encode_batch(engine, (tm_source){lend, end_loan, check, &source}, flags,
                                 threads, out, ends);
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

// ---- Tables of strings, as runtime/tables.h lays them out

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

// ---- Stages that run in Python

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

// ---- The module

#define FAST_CALL(name) {#name, (PyCFunction)(void (*)(void))name, METH_FASTCALL, NULL}

bool py_add_functions(uintptr_t module) {
    static PyMethodDef functions[] = {
        FAST_CALL(encode),
        FAST_CALL(decode),
        FAST_CALL(cut),
        {"encode_batch", encode_batch, METH_VARARGS, NULL},
        {"pack_strings", pack_strings, METH_O, NULL},
        {"unpack_strings", unpack_strings, METH_VARARGS, NULL},
        {"check_status", check_status, METH_O, NULL},
        {0},
    };
    PyGILState_STATE gil = PyGILState_Ensure();
    bool added = PyModule_AddFunctions((PyObject *)module, functions) == 0;
    PyErr_Clear();
    PyGILState_Release(gil);
    return added;
}
