// Asking an x86-64 processor which instructions it has.
#ifndef TM_X86_H
#define TM_X86_H

#include "platform/compiler.h"

#ifdef IS_X86_64

typedef struct {
    uint32_t eax, ebx, ecx, edx;
} cpuid_answer;

#ifdef __GNUC__ // ---- GCC and Clang

#include <cpuid.h>

static inline cpuid_answer cpuid(uint32_t leaf) {
    cpuid_answer it;
    __cpuid_count(leaf, 0, it.eax, it.ebx, it.ecx, it.edx);
    return it;
}

// A bit for each kind of register that the system saves when it switches threads.
static inline uint32_t saved_registers(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

#else // ---- Microsoft's compiler

static inline cpuid_answer cpuid(uint32_t leaf) {
    int it[4];
    __cpuidex(it, leaf, 0);
    return (cpuid_answer){it[0], it[1], it[2], it[3]};
}

TARGET("xsave") static inline uint32_t saved_registers(void) {
    return (uint32_t)_xgetbv(0);
}

#endif
#endif
#endif
