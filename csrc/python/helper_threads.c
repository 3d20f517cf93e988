// Keeping a batch's helpers safe from a fork, and from Python's exit. A helper is a thread that C
// starts beside the caller's. Python does not know of it, and so takes no care of it.
//
// A fork. To take the GIL, a helper first makes a thread state, under a lock of Python's. If that
// lock is held at a fork, Python 3.11 waits for it in the child, for ever. So a helper that starts
// during a fork gives up, and the other threads do its share. It must not wait for the fork, which
// may itself be waiting for a lock that the batch's caller holds: see reference/fork_safety.py.
//
// The exit. Python then stops any other thread that asks for the GIL. A caller would wait for ever
// for a stopped helper, and a helper would use the freed stack of a stopped caller. So the exit
// waits for the batches that have helpers, and later batches get none.
#include "python/objects.h"

#include <stdatomic.h>

#include "platform/threads.h"

// A gate counts the threads inside a piece of code, and can be closed to new ones. It has no lock,
// since a forked child could inherit one that is held. To enter or to close, a thread raises one
// count before it reads the other, so two threads cannot miss each other.
typedef struct {
    atomic_int inside;
    atomic_int closers; // two threads may fork at once
} gate;

static gate fork_gate; // inside: helpers that are making a thread state
static gate exit_gate; // inside: batches that have helpers

static void leave(gate *it) {
    atomic_fetch_sub(&it->inside, 1);
}

static bool enter(gate *it) {
    atomic_fetch_add(&it->inside, 1);
    if (!atomic_load(&it->closers))
        return true;
    leave(it);
    return false;
}

static PyObject *close_and_wait(gate *it, bool heeds_ctrl_c) {
    atomic_fetch_add(&it->closers, 1);
    while (atomic_load(&it->inside) > 0) {
        PyThreadState *released = PyEval_SaveThread(); // those inside need the GIL to finish
        thread_sleep(1);
        PyEval_RestoreThread(released);
        if (heeds_ctrl_c && PyErr_CheckSignals())
            return NULL;
    }
    return Py_NewRef(Py_None);
}

bool begin_using_helpers(void) {
    // If we were first imported by an exit hook, Python does not run ours, and the gate stays open.
    return Py_IsInitialized() && enter(&exit_gate);
}

void end_using_helpers(void) {
    leave(&exit_gate);
}

bool run_as_python_thread(void (*work)(void *), void *argument) {
    if (!enter(&fork_gate))
        return false;
    PyGILState_STATE gil = PyGILState_Ensure(); // later calls on this thread use the same state
    leave(&fork_gate);

    PyThreadState *released = PyEval_SaveThread();
    work(argument);
    PyEval_RestoreThread(released);
    PyGILState_Release(gil);
    return true;
}

// ---- The hooks, which fast/core.py registers

static PyObject *before_exit(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    return close_and_wait(&exit_gate, true);
}

static PyObject *before_fork(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    return close_and_wait(&fork_gate, false); // a fork would swallow the KeyboardInterrupt
}

static PyObject *after_fork_in_parent(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    // A fork that began before we were imported calls this too, but has not closed the gate.
    if (atomic_load(&fork_gate.closers))
        atomic_fetch_sub(&fork_gate.closers, 1);
    return Py_NewRef(Py_None);
}

// The child has none of the other threads that were counted.
static PyObject *after_fork_in_child(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
    atomic_store(&exit_gate.inside, 0);
    atomic_store(&fork_gate.inside, 0);
    atomic_store(&fork_gate.closers, 0);
    return Py_NewRef(Py_None);
}

PyMethodDef hook_functions[] = {
    {"before_exit", before_exit, METH_NOARGS, NULL},
    {"before_fork", before_fork, METH_NOARGS, NULL},
    {"after_fork_in_parent", after_fork_in_parent, METH_NOARGS, NULL},
    {"after_fork_in_child", after_fork_in_child, METH_NOARGS, NULL},
    {0},
};
