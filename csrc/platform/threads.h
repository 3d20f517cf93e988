// Threads, and a monitor: a lock with one condition to wait for.
#ifndef TM_THREADS_H
#define TM_THREADS_H

#include <stdbool.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE thread_handle;
typedef struct {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} monitor;
#define NEW_MONITOR {SRWLOCK_INIT, CONDITION_VARIABLE_INIT}
#else
#include <pthread.h>

typedef pthread_t thread_handle;
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t condition;
} monitor;
#define NEW_MONITOR {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}
#endif

// The caller fills in the first two, and keeps the struct in place until the thread is joined.
typedef struct {
    void (*run)(void *);
    void *argument;
    thread_handle handle;
} thread;

bool thread_start(thread *); // false if the system has no more threads to give
void thread_join(thread *);
void thread_sleep(unsigned milliseconds);

void monitor_lock(monitor *);
void monitor_unlock(monitor *);
void monitor_signal(monitor *);
// Lets go of the lock while it waits. Returns false if the time ran out.
bool monitor_wait(monitor *, unsigned milliseconds);
void monitor_free(monitor *);

#endif
