#include "cpu.h"

const kernels *kernels_for(tm_cpu cpu) {
#ifdef __x86_64__
    if (cpu == TM_CPU_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("aes"))
        return &avx2_kernels;
#elif defined(__aarch64__)
    if (cpu == TM_CPU_NEON)
        return &neon_kernels;
#endif
    return cpu == TM_CPU_PORTABLE ? &portable_kernels : NULL;
}

bool tm_cpu_supported(tm_cpu cpu) {
    return kernels_for(cpu) != NULL;
}
