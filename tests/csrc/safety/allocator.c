// Linked into a test build with --wrap, so that only the core's own allocations come here.
// It counts them, and makes a chosen one fail.
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

atomic_long allocations_alive;
atomic_long allocations_until_failure; // the one that brings this to 0 fails

void *__real_malloc(size_t);
void *__real_calloc(size_t, size_t);
void *__real_realloc(void *, size_t);
int __real_posix_memalign(void **, size_t, size_t);
void __real_free(void *);

static int fails(void) {
    return --allocations_until_failure == 0;
}

static void *counted(void *memory) {
    allocations_alive += memory != NULL;
    return memory;
}

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *memory, size_t size) {
    if (!memory)
        return __wrap_malloc(size);
    return fails() ? NULL : __real_realloc(memory, size);
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
    int error = fails() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
    allocations_alive += !error;
    return error;
}

void __wrap_free(void *memory) {
    allocations_alive -= memory != NULL;
    __real_free(memory);
}
