#define _DEFAULT_SOURCE // for madvise and posix_memalign
#include "platform/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, PAGE = 4096, HUGE_PAGE = 2 << 20 };

#ifdef _WIN32 // ---- Windows

#include <malloc.h>

// `free` cannot take aligned memory here. So all memory is aligned, and one function frees it all.
void *system_allocate(size_t bytes) {
    return _aligned_malloc(bytes, CACHE_LINE);
}

void *system_allocate_zeroed(size_t count, size_t size) {
    void *memory = count > PTRDIFF_MAX / size ? NULL : system_allocate(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *system_reallocate(void *memory, size_t bytes) {
    return _aligned_realloc(memory, bytes, CACHE_LINE);
}

void system_free(void *memory) {
    _aligned_free(memory);
}

void *system_allocate_aligned(size_t bytes) {
    return system_allocate(bytes);
}

#else // ---- POSIX

#include <sys/mman.h>

void *system_allocate(size_t bytes) {
    return malloc(bytes);
}

void *system_allocate_zeroed(size_t count, size_t size) {
    return calloc(count, size);
}

void *system_reallocate(void *memory, size_t bytes) {
    return realloc(memory, bytes);
}

void system_free(void *memory) {
    free(memory);
}

void *system_allocate_aligned(size_t bytes) {
    void *memory;
    size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    return posix_memalign(&memory, alignment, bytes) ? NULL : memory;
}

#endif

// Only Linux gives huge pages for the asking.
void prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    // From the page's start, so that the mapping stays in one piece and realloc can move it.
    size_t before = (uintptr_t)memory % PAGE;
    if (bytes >= HUGE_PAGE)
        madvise((void *)((uintptr_t)memory - before), before + bytes, MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}
