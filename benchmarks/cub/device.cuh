// Device memory, and the loops that fill and check it. None of them is timed.
#pragma once

#include "benchmark.hpp"
#include "types.cuh"

#include <cub/device/device_for.cuh>
#include <cuda_runtime.h>

#include <cstring>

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
  explicit Buffer(const std::vector<T> &values) : Buffer(values.size()) {
    ok(cudaMemcpy(data, values.data(), length * sizeof(T), cudaMemcpyHostToDevice));
  }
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

template <class Visit> void for_each_index(size_t length, Visit visit) { ok(cub::DeviceFor::Bulk(length, visit)); }

template <class T, class Make> struct Store {
  T *out;
  Make make;
  __device__ void operator()(size_t i) const { out[i] = make(i); }
};

template <class T, class Make> void generate(const Buffer<T> &out, Make make) {
  for_each_index(out.length, Store<T, Make>{out.data, make});
}

template <class Holds> struct FindWrong {
  unsigned long long *first;
  Holds holds;
  __device__ void operator()(size_t i) const {
    if (i < *first && !holds(i)) atomicMin(first, static_cast<unsigned long long>(i));
  }
};

template <class Holds> void expect_all(size_t length, const std::string &complaint, Holds holds) {
  static const Buffer<unsigned long long> first(1);
  first.set_bytes(0xFF);
  for_each_index(length, FindWrong<Holds>{first.data, holds});
  const size_t index = first.read(0);
  if (index < length) throw std::runtime_error(complaint + " at index " + std::to_string(index));
}

// Runs CUB's size query now, so that the timed call finds its scratch memory ready.
EntryPoint with_scratch(std::string name, std::function<cudaError_t(void *, size_t &)> call);

template <class Count> void exclusive_sum_in_place(const Buffer<Count> &values);
