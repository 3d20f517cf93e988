#include "simd/kernels.h"

#include "platform/x86.h"

#ifdef IS_X86_64
// The bits of CPUID's answers, as Intel's manual lists them.
enum { POPCNT = 1 << 23, AES = 1 << 25, OSXSAVE = 1 << 27, AVX = 1 << 28 }; // leaf 1, ecx
enum { BMI = 1 << 3, AVX2 = 1 << 5, BMI2 = 1 << 8 };                        // leaf 7, ebx
enum { AVX512F = 1 << 16, AVX512BW = 1 << 30 };                             // leaf 7, ebx
enum { VBMI = 1 << 1, VBMI2 = 1 << 6 };                                     // leaf 7, ecx
enum { LZCNT = 1 << 5 };                                                    // leaf 0x80000001, ecx

enum { AVX_REGISTERS = 0x06, AVX512_REGISTERS = 0xE0 }; // bits of `saved_registers`

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

// In this order: only with OSXSAVE may the saved registers be asked for.
static bool runs_avx2_kernels(void) {
    return cpuid(0).eax >= 7 && has_all(cpuid(1).ecx, POPCNT | AES | OSXSAVE | AVX) &&
           has_all(saved_registers(), AVX_REGISTERS) && has_all(cpuid(7).ebx, BMI | AVX2 | BMI2) &&
           has_all(cpuid(0x80000001).ecx, LZCNT);
}

static bool runs_avx512_kernels(void) {
    cpuid_answer features = cpuid(7);
    return runs_avx2_kernels() && has_all(saved_registers(), AVX512_REGISTERS) &&
           has_all(features.ebx, AVX512F | AVX512BW) && has_all(features.ecx, VBMI | VBMI2);
}
#endif

const kernels *kernels_for(tm_cpu cpu) {
#ifdef IS_X86_64
    if (cpu == TM_CPU_AVX2 && runs_avx2_kernels())
        return &avx2_kernels;
    if (cpu == TM_CPU_AVX512 && runs_avx512_kernels())
        return &avx512_kernels;
#elif defined(IS_ARM64)
    if (cpu == TM_CPU_NEON)
        return &neon_kernels;
#endif
    return cpu == TM_CPU_PORTABLE ? &portable_kernels : NULL;
}

bool tm_cpu_supported(tm_cpu cpu) {
    return kernels_for(cpu) != NULL;
}
