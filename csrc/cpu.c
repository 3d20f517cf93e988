#include "cpu.h"

const kernels *kernels_for(tm_cpu cpu) {
#ifdef __x86_64__
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("aes");
    if (cpu == TM_CPU_AVX2 && has_avx2)
        return &avx2_kernels;
    if (cpu == TM_CPU_AVX512 && has_avx2 && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2"))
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
