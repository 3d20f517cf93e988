#include "simd/kernels.h"

#ifdef __x86_64__
#include <cpuid.h>

// Older compilers have no name for it. A processor that lacks it runs it as another instruction.
static bool has_lzcnt(void) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && (ecx & bit_LZCNT);
}

static bool runs_avx2_kernels(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("aes") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt") && has_lzcnt();
}

static bool runs_avx512_kernels(void) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
           runs_avx2_kernels();
}
#endif

const kernels *kernels_for(tm_cpu cpu) {
#ifdef __x86_64__
    if (cpu == TM_CPU_AVX2 && runs_avx2_kernels())
        return &avx2_kernels;
    if (cpu == TM_CPU_AVX512 && runs_avx512_kernels())
        return &avx512_kernels;
#elif defined(__aarch64__)
    if (cpu == TM_CPU_NEON)
        return &neon_kernels;
#endif
    return cpu == TM_CPU_PORTABLE ? &portable_kernels : NULL;
}

bool tm_cpu_supported(tm_cpu cpu) {
    return kernels_for(cpu) != NULL;
}
