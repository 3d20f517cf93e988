#define _DEFAULT_SOURCE // for clock_gettime and nanosleep
#include "platform/threads.h"

// What glibc gives a thread. musl's own 128 KiB would not hold a long chain of stages.
enum { STACK_BYTES = 8 << 20 };

#ifdef _WIN32 // ---- Windows

#include <process.h>

static unsigned __stdcall enter(void *started) {
    thread *self = started;
    self->run(self->argument);
    return 0;
}

bool thread_start(thread *it) {
    it->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, enter, it,
                                        STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return it->handle != NULL;
}

void thread_join(thread *it) {
    WaitForSingleObject(it->handle, INFINITE);
    CloseHandle(it->handle);
}

void thread_sleep(unsigned milliseconds) {
    Sleep(milliseconds);
}

void monitor_lock(monitor *it) {
    AcquireSRWLockExclusive(&it->lock);
}

void monitor_unlock(monitor *it) {
    ReleaseSRWLockExclusive(&it->lock);
}

void monitor_signal(monitor *it) {
    WakeConditionVariable(&it->condition);
}

bool monitor_wait(monitor *it, unsigned milliseconds) {
    return SleepConditionVariableSRW(&it->condition, &it->lock, milliseconds, 0);
}

void monitor_free(monitor *it) {
    (void)it; // it holds nothing of the system's
}

#else // ---- POSIX

#include <time.h>

static void *enter(void *started) {
    thread *self = started;
    self->run(self->argument);
    return NULL;
}

bool thread_start(thread *it) {
    pthread_attr_t options;
    if (pthread_attr_init(&options) != 0)
        return false;
    bool started = pthread_attr_setstacksize(&options, STACK_BYTES) == 0 &&
                   pthread_create(&it->handle, &options, enter, it) == 0;
    pthread_attr_destroy(&options);
    return started;
}

void thread_join(thread *it) {
    pthread_join(it->handle, NULL);
}

void thread_sleep(unsigned milliseconds) {
    struct timespec pause = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    nanosleep(&pause, NULL);
}

void monitor_lock(monitor *it) {
    pthread_mutex_lock(&it->lock);
}

void monitor_unlock(monitor *it) {
    pthread_mutex_unlock(&it->lock);
}

void monitor_signal(monitor *it) {
    pthread_cond_signal(&it->condition);
}

bool monitor_wait(monitor *it, unsigned milliseconds) {
    const long second = 1000000000;
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + milliseconds * (second / 1000);
    until.tv_sec += nanoseconds / second;
    until.tv_nsec = nanoseconds % second;
    return pthread_cond_timedwait(&it->condition, &it->lock, &until) == 0;
}

void monitor_free(monitor *it) {
    pthread_cond_destroy(&it->condition);
    pthread_mutex_destroy(&it->lock);
}

#endif
