// As much of CUDA as benchmarks/cub uses, on the CPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#define __host__
#define __device__
#define __CUDACC_VER_MAJOR__ 0
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum cudaMemcpyKind { cudaMemcpyDeviceToHost, cudaMemcpyHostToDevice };

struct cudaDeviceProp {
  const char *name = "stand-in";
  int major = 0, minor = 0;
};

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char *cudaGetErrorString(cudaError_t) { return "error"; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int) { return cudaSuccess; }
inline cudaError_t cudaDeviceGetPCIBusId(char *bus, int, int) { return *bus = 0, cudaSuccess; }
inline cudaError_t cudaRuntimeGetVersion(int *version) { return *version = 0, cudaSuccess; }
inline cudaError_t cudaDriverGetVersion(int *version) { return *version = 0, cudaSuccess; }
inline void cudaFree(void *memory) { std::free(memory); }

inline cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes) {
  return std::memset(to, byte, bytes), cudaSuccess;
}

inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
  return std::memcpy(to, from, bytes), cudaSuccess;
}

// A GPU's new memory is not zero either.
template <class T> cudaError_t cudaMalloc(T **memory, size_t bytes) {
  return cudaMemsetAsync(*memory = static_cast<T *>(std::malloc(bytes)), 0x3C, bytes);
}

template <class T> void atomicMin(T *at, T value) { *at = std::min(*at, value); }
template <class T> void atomicAdd(T *at, T value) { *at += value; }

struct half {
  _Float16 value;

  half() = default;
  half(double from) : value(from) {}
  operator float() const { return value; }
};

inline half __float2half_rz(float value) {
  const int unit = std::max(-24, std::ilogb(value ? value : 1) - 10);
  return std::ldexp(std::trunc(std::ldexp(value, -unit)), unit);
}
