// The system's allocator. The rest of the core allocates through runtime/allocate.h.
#ifndef TM_MEMORY_H
#define TM_MEMORY_H

#include <stddef.h>

// As malloc, calloc, realloc and free.
void *system_allocate(size_t bytes);
void *system_allocate_zeroed(size_t count, size_t size);
void *system_reallocate(void *memory, size_t bytes);
void system_free(void *memory);

// To a cache line at least. It is freed like the others, but cannot be reallocated.
void *system_allocate_aligned(size_t bytes);

// Touching fresh memory a small page at a time costs more than tokenizing into it.
void prefer_huge_pages(void *memory, size_t bytes);

#endif
