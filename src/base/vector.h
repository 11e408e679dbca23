/* Vector instructions in a portable build. */
#pragma once

/* Compiles a function once for each x86-64 level and picks one when the library loads. Put it on
 * static functions that hold a whole hot loop, and time the x86-64-v3 clone too: there a
 * conditional store or a 64-byte vector may be slow. ThreadSanitizer cannot run the resolvers. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

/* For the helpers of a VECTORISED function, which must be compiled into each of its clones. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
