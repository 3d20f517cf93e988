// Included first, this makes Clang take csrc/platform's branches for Microsoft's compiler.
// mingw's headers work only while __GNUC__ is defined, so all that the core uses come first.
#define WIN32_LEAN_AND_MEAN
#include <float.h>
#include <intrin.h>
#include <malloc.h>
#include <math.h>
#include <process.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#undef __GNUC__
#undef __forceinline

void __cpuidex(int[4], int, int); // Microsoft's intrin.h has it, and mingw's does not

// What Clang would accept even so.
#pragma GCC poison __int128 __uint128_t __typeof__ __builtin_expect __builtin_prefetch
#pragma GCC poison __builtin_ctz __builtin_ctzll __builtin_clz __builtin_clzll
#pragma GCC poison __builtin_popcount __builtin_popcountll __builtin_unreachable
