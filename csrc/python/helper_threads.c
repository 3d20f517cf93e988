// Letting the helper threads of a batch into Python, except when that could hang the process.
//
// A thread that C started needs a thread state before it can take the GIL. Python adds the state to
// a list, under a lock of its own. If another thread forks at that moment, Python 3.11 waits for
// that lock in the child, for ever. So no helper enters while a fork is under way.
//
// Such a helper gives up, and leaves its share to the other threads. If it waited for the fork, it
// could deadlock: the fork may itself be waiting for a lock that the batch's caller holds.
#include "python/objects.h"

#include "platform/threads.h"

// A helper holds this while it waits for the GIL, so nobody may wait for it with the GIL held.
static monitor entrance = NEW_MONITOR;
static int forks_under_way; // guarded by `entrance`

bool run_as_python_thread(void (*work)(void *), void *argument) {
    if (!Py_IsInitialized()) // Python is exiting, and would stop this thread before its end
        return false;
    monitor_lock(&entrance);
    if (forks_under_way) {
        monitor_unlock(&entrance);
        return false;
    }
    PyGILState_STATE gil = PyGILState_Ensure(); // later calls on this thread use the same state
    monitor_unlock(&entrance);

    PyThreadState *released = PyEval_SaveThread();
    work(argument);
    PyEval_RestoreThread(released);
    PyGILState_Release(gil);
    return true;
}

static PyObject *count_forks(int change) {
    PyThreadState *released = PyEval_SaveThread();
    monitor_lock(&entrance);
    if (forks_under_way + change >= 0) // a fork that began before our import was not counted
        forks_under_way += change;
    monitor_unlock(&entrance);
    PyEval_RestoreThread(released);
    return Py_NewRef(Py_None);
}

static PyObject *before_fork(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return count_forks(+1);
}

static PyObject *after_fork_in_parent(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return count_forks(-1);
}

static PyObject *after_fork_in_child(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    entrance = (monitor)NEW_MONITOR; // a helper that was giving up may have held the old one
    forks_under_way = 0;
    return Py_NewRef(Py_None);
}

PyMethodDef fork_functions[] = {
    {"before_fork", before_fork, METH_NOARGS, NULL},
    {"after_fork_in_parent", after_fork_in_parent, METH_NOARGS, NULL},
    {"after_fork_in_child", after_fork_in_child, METH_NOARGS, NULL},
    {0},
};
