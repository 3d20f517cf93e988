// The calls that turn ids into text.
#include "python/objects.h"

// Only an exact int, whose conversion runs no Python code. One that is negative, or needs more than
// 32 bits, becomes UINT32_MAX, which no piece has.
static tm_status read_id(PyObject *item, uint32_t *id) {
    if (!PyLong_CheckExact(item))
        return TM_UNKNOWN_ID;
    int overflow;
    *id = smaller(PyLong_AsLongLongAndOverflow(item, &overflow), UINT32_MAX);
    return TM_OK;
}

static tm_status read_list(PyObject *list, tm_ids *ids) {
    size_t count = PyList_Size(list);
    TRY(reserve_ids(ids, count));
    for (size_t i = 0; i < count; i++)
        TRY(read_id(PyList_GetItem(list, i), &ids->items[i]));
    ids->count = count;
    return TM_OK;
}

// A copy, so that no other thread can change an id after it has been checked.
static tm_status read_buffer(PyObject *buffer, tm_ids *ids) {
    Py_buffer view;
    if (PyObject_GetBuffer(buffer, &view, PyBUF_SIMPLE))
        return TM_UNKNOWN_ID;
    tm_status status = append_ids(ids, view.buf, view.len / sizeof *ids->items);
    PyBuffer_Release(&view);
    return status;
}

static tm_status read_ids(PyObject *given, tm_ids *ids) {
    if (!PyList_Check(given))
        return read_buffer(given, ids);
    tm_status status;
    Py_BEGIN_CRITICAL_SECTION(given);
    status = read_list(given, ids);
    Py_END_CRITICAL_SECTION();
    return status;
}

static unsigned skips_of(PyObject *special, PyObject *unknown) {
    return (special == Py_True) * TM_SKIP_SPECIAL | (unknown == Py_True) * TM_SKIP_UNKNOWN;
}

static PyObject *text_or_error(tm_status status, tm_bytes text, const char *errors) {
    return status == TM_OK ? PyUnicode_DecodeUTF8((char *)text.items, text.count, errors)
                           : raise_status(status);
}

static PyObject *decode(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    const char *errors = has_arguments(count, 5) ? PyUnicode_AsUTF8AndSize(args[2], NULL) : NULL;
    if (!errors)
        return NULL;
    const tm_decoder *decoder = PyLong_AsVoidPtr(args[0]);
    unsigned skips = skips_of(args[3], args[4]);
    tm_ids ids = {0};
    tm_bytes text = {0};
    tm_status status = read_ids(args[1], &ids);
    if (status == TM_OK) {
        PyThreadState *released = release_gil_for(ids.count);
        status = tm_decode(decoder, &ids, skips, &text);
        take_gil_back(released);
    }
    tm_free(ids.items);
    PyObject *result = text_or_error(status, text, errors);
    tm_free(text.items);
    return result;
}

// ---- Streams. Python has each as a capsule, which holds this.

typedef struct {
    tm_stream *stream;
    tm_bytes text; // kept between calls, so that a push allocates only its str
    tm_ids pushed; // since the last flush, for pickles
    const char *errors;
    PyObject *kept; // a tuple: the decoder, and the str of `errors`
} held_stream;

static void free_held(held_stream *held) {
    tm_stream_free(held->stream);
    tm_free(held->text.items);
    tm_free(held->pushed.items);
    Py_DECREF(held->kept);
    tm_free(held);
}

static void free_capsule(PyObject *capsule) {
    free_held(PyCapsule_GetPointer(capsule, NULL));
}

// The capsule owns the stream, and has a copy of `pushed`. A failure frees the stream.
static PyObject *capsule_of(tm_stream *stream, tm_ids pushed, PyObject *kept) {
    const char *errors = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(kept, 1), NULL);
    held_stream *held = errors ? allocate_zeroed(1, sizeof *held) : NULL;
    if (!held) {
        tm_stream_free(stream);
        return raise_status(TM_NO_MEMORY);
    }
    *held = (held_stream){.stream = stream, .errors = errors, .kept = Py_NewRef(kept)};
    tm_status status = pushed.count ? append_ids(&held->pushed, pushed.items, pushed.count) : TM_OK;
    PyObject *capsule =
        status == TM_OK ? PyCapsule_New(held, NULL, free_capsule) : raise_status(status);
    if (!capsule)
        free_held(held);
    return capsule;
}

static PyObject *new_stream(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    PyObject *kept = has_arguments(count, 5) ? PyTuple_Pack(2, args[0], args[2]) : NULL;
    if (!kept)
        return NULL;
    const tm_decoder *decoder = PyLong_AsVoidPtr(args[0]);
    tm_ids prompt = {0};
    tm_stream *stream = NULL;
    tm_status status = read_ids(args[1], &prompt);
    if (status == TM_OK)
        status = tm_stream_new(decoder, &prompt, skips_of(args[3], args[4]), &stream);
    tm_free(prompt.items);
    PyObject *capsule =
        status == TM_OK ? capsule_of(stream, (tm_ids){0}, kept) : raise_status(status);
    Py_DECREF(kept);
    return capsule;
}

typedef PyObject *stream_method(held_stream *held, PyObject *argument);

// Threads may share a stream, so they take turns.
static PyObject *call_in_turn(stream_method *method, PyObject *capsule, PyObject *argument) {
    held_stream *held = PyCapsule_GetPointer(capsule, NULL);
    if (!held)
        return NULL;
    PyObject *result;
    Py_BEGIN_CRITICAL_SECTION(capsule);
    result = method(held, argument);
    Py_END_CRITICAL_SECTION();
    return result;
}

static PyObject *held_copy(held_stream *held, PyObject *unused) {
    (void)unused;
    tm_stream *stream;
    tm_status status = tm_stream_copy(held->stream, &stream);
    return status == TM_OK ? capsule_of(stream, held->pushed, held->kept) : raise_status(status);
}

static PyObject *held_push(held_stream *held, PyObject *item) {
    uint32_t id;
    held->text.count = 0;
    tm_status status = read_id(item, &id);
    if (status == TM_OK)
        status = reserve_ids(&held->pushed, 1);
    if (status == TM_OK)
        status = tm_stream_push(held->stream, id, &held->text);
    if (status == TM_OK)
        held->pushed.items[held->pushed.count++] = id;
    return status == TM_UNKNOWN_ID ? Py_NewRef(Py_None)
                                   : text_or_error(status, held->text, held->errors);
}

static PyObject *held_ids(held_stream *held, PyObject *unused) {
    (void)unused;
    tm_ids ids = held->pushed;
    return PyBytes_FromStringAndSize((const char *)ids.items, ids.count * sizeof *ids.items);
}

static PyObject *held_flush(held_stream *held, PyObject *unused) {
    (void)unused;
    held->text.count = held->pushed.count = 0;
    tm_status status = tm_stream_flush(held->stream, &held->text);
    return text_or_error(status, held->text, held->errors);
}

static PyObject *copy_stream(PyObject *module, PyObject *capsule) {
    (void)module;
    return call_in_turn(held_copy, capsule, NULL);
}

static PyObject *push(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    (void)module;
    return has_arguments(count, 2) ? call_in_turn(held_push, args[0], args[1]) : NULL;
}

static PyObject *pushed_ids(PyObject *module, PyObject *capsule) {
    (void)module;
    return call_in_turn(held_ids, capsule, NULL);
}

static PyObject *flush(PyObject *module, PyObject *capsule) {
    (void)module;
    return call_in_turn(held_flush, capsule, NULL);
}

PyMethodDef decoding_functions[] = {
    FAST_CALL(decode),
    FAST_CALL(new_stream),
    {"copy_stream", copy_stream, METH_O, NULL},
    FAST_CALL(push),
    {"pushed_ids", pushed_ids, METH_O, NULL},
    {"flush", flush, METH_O, NULL},
    {0},
};
