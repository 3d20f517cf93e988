// What standard C cannot say, once for GCC and Clang and once for Microsoft's compiler.
//
// This folder holds all that depends on the compiler or the system. The rest of the core is C11,
// with each processor's own intrinsics in simd/.
#ifndef TM_COMPILER_H
#define TM_COMPILER_H

#include <stdbool.h>
#include <stdint.h>

#if SIZE_MAX < UINT64_MAX || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "tokenmirror's C core needs a 64-bit, little-endian target"
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define IS_X86_64
#elif !defined(__GNUC__)
#error "with Microsoft's compiler, tokenmirror's C core builds only for x86-64"
#elif defined(__aarch64__)
#define IS_ARM64
#endif

// Lets one function use more instructions than the rest. Microsoft's compiler always allows that.
#if defined(__GNUC__) || defined(__clang__)
#define TARGET(instructions) __attribute__((target(instructions)))
#else
#define TARGET(instructions)
#endif

typedef struct {
    uint64_t low, high;
} wide_product;

#ifdef __GNUC__ // ---- GCC and Clang

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNREACHABLE() __builtin_unreachable()
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)
#define PRAGMA(words) _Pragma(#words)
#define UNROLL(times) PRAGMA(GCC unroll times)

// These four must not be given 0.
#define trailing_zeros32(bits) __builtin_ctz(bits)
#define trailing_zeros64(bits) __builtin_ctzll(bits)
#define leading_zeros32(bits) __builtin_clz(bits)
#define leading_zeros64(bits) __builtin_clzll(bits)

#define count_ones64(bits) __builtin_popcountll(bits) // only simd/neon.c needs it
#define add_overflows(a, b, sum) __builtin_add_overflow(a, b, sum)

ALWAYS_INLINE wide_product multiply_wide(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)a * b;
    return (wide_product){(uint64_t)product, (uint64_t)(product >> 64)};
}

#else // ---- Microsoft's compiler

#include <intrin.h>

#define ALWAYS_INLINE static __forceinline
#define LIKELY(condition) (!!(condition))
#define UNLIKELY(condition) (!!(condition))
#define UNREACHABLE() __assume(0)
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#define PREFETCH_TO_WRITE(address) PREFETCH(address)
#define UNROLL(times)

ALWAYS_INLINE int trailing_zeros64(uint64_t bits) {
    unsigned long lowest;
    _BitScanForward64(&lowest, bits);
    return lowest;
}

ALWAYS_INLINE int leading_zeros64(uint64_t bits) {
    unsigned long highest;
    _BitScanReverse64(&highest, bits);
    return 63 - highest;
}

ALWAYS_INLINE int trailing_zeros32(uint32_t bits) {
    return trailing_zeros64(bits);
}

ALWAYS_INLINE int leading_zeros32(uint32_t bits) {
    return leading_zeros64(bits) - 32;
}

ALWAYS_INLINE bool add_overflows(uint64_t a, uint64_t b, uint64_t *sum) {
    return (*sum = a + b) < a;
}

ALWAYS_INLINE wide_product multiply_wide(uint64_t a, uint64_t b) {
    wide_product product;
    product.low = _umul128(a, b, &product.high);
    return product;
}

#endif
#endif
