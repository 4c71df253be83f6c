// Device memory, seeded input and checks. These kernels are plain on purpose: none of them is timed.
#pragma once

#include "benchmark.hpp"

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstring>
#include <type_traits>

using u8 = uint8_t;
using u32 = uint32_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using i128 = __int128_t;
using u128 = __uint128_t;
using f32 = float;
using f64 = double;

template <class T> constexpr bool is_float = std::is_floating_point_v<T> || std::is_same_v<T, half>;

template <class T> std::string type_name() {
  if (std::is_same_v<T, half>) return "half";
  return (is_float<T> ? "f" : std::is_unsigned_v<T> || std::is_same_v<T, u128> ? "u" : "i") + std::to_string(8 * sizeof(T));
}

inline void ok(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError(); // or CUB would report it again in the next row
  if (error == cudaErrorMemoryAllocation) throw Skip("out of device memory");
  throw std::runtime_error(cudaGetErrorString(error));
}

constexpr int poison_byte = 0xA5;

template <class T> T poisoned() {
  T value;
  std::memset(static_cast<void *>(&value), poison_byte, sizeof(T));
  return value;
}

template <class T> struct Buffer {
  T *data = nullptr;
  const size_t length;

  explicit Buffer(size_t length) : length(length) { ok(cudaMalloc(&data, length * sizeof(T))); }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(data); }

  void set_bytes(int byte) const { ok(cudaMemsetAsync(data, byte, length * sizeof(T))); }
  void poison() const { set_bytes(poison_byte); }
  T read(size_t index) const {
    T value;
    ok(cudaMemcpy(&value, data + index, sizeof(T), cudaMemcpyDeviceToHost));
    return value;
  }
  std::vector<T> read_all() const {
    std::vector<T> values(length);
    ok(cudaMemcpy(values.data(), data, length * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }
};

// CUB takes counts as int where it can: its kernels are tuned for 32-bit offsets.
template <class T> int items_in(size_t bytes) {
  const size_t items = bytes / sizeof(T);
  if (items == 0 || items >= INT32_MAX) throw Skip("the size must give 1 to 2^31 - 2 items");
  return static_cast<int>(items);
}

constexpr size_t plain_blocks = 4096, plain_threads = 256;

template <class T, class Make> __global__ void generate_kernel(T *out, size_t length, Make make) {
  for (size_t i = blockIdx.x * plain_threads + threadIdx.x; i < length; i += plain_blocks * plain_threads)
    out[i] = make(i);
}

template <class T, class Make> void generate(const Buffer<T> &out, Make make) {
  generate_kernel<<<plain_blocks, plain_threads>>>(out.data, out.length, make);
  ok(cudaGetLastError());
}

template <class Holds> __global__ void find_wrong_kernel(size_t length, Holds holds, unsigned long long *first) {
  for (size_t i = blockIdx.x * plain_threads + threadIdx.x; i < length; i += plain_blocks * plain_threads) {
    if (holds(i)) continue;
    atomicMin(first, static_cast<unsigned long long>(i));
    return;
  }
}

template <class Holds> void expect_all(size_t length, const std::string &complaint, Holds holds) {
  static const Buffer<unsigned long long> first(1);
  first.set_bytes(0xFF);
  find_wrong_kernel<<<plain_blocks, plain_threads>>>(length, holds, first.data);
  ok(cudaGetLastError());
  const size_t index = first.read(0);
  if (index < length) throw std::runtime_error(complaint + " at index " + std::to_string(index));
}

// A random sequence that any thread can enter at any index (SplitMix64).
struct Random {
  uint64_t start;

  Random(uint32_t seed, uint32_t sequence) : start(mix(uint64_t{seed} << 32 | sequence)) {}

  __host__ __device__ static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }
  __device__ uint64_t bits(size_t i) const { return mix(start + (i + 1) * 0x9E3779B97F4A7C15); }
  __device__ float unit(size_t i) const { return static_cast<float>(bits(i) >> 40) * 0x1p-24f; }
  __device__ int bernoulli(size_t i, float p) const { return unit(i) < p; }

  // Integers include `high`; floats do not.
  template <class T> __device__ T uniform(size_t i, int low, int high) const {
    if constexpr (is_float<T>) return T(low + (high - low) * unit(i));
    else return T(low + static_cast<int>((bits(i) >> 32) * (high - low + 1) >> 32));
  }
  template <class T> __device__ T full_range(size_t i) const {
    if constexpr (is_float<T>) return uniform<T>(i, -1000, 1000);
    else return T(u128{bits(2 * i)} << 64 | bits(2 * i + 1));
  }
};

// Runs CUB's size query now, so that the timed call finds its scratch memory ready.
EntryPoint with_scratch(std::string name, std::function<cudaError_t(void *, size_t &)> call);

template <class Count> void exclusive_sum_in_place(const Buffer<Count> &values);
