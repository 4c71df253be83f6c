// The values of reduces and scans. Items are whole numbers from 0 to 1000, so their exact sums are known.
#pragma once

#include "device.cuh"

#include <cmath>
#include <tuple>

struct alignas(8) Pair {
  f32 x, y;
  Pair() = default;
  __host__ __device__ Pair(f32 both) : x(both), y(both) {}
  __host__ __device__ Pair operator+(Pair other) const { return other.x += x, other.y += y, other; }
  __host__ __device__ bool operator==(Pair other) const { return x == other.x && y == other.y; }
  __host__ __device__ bool operator<(Pair other) const { return x < other.x || (x == other.x && y < other.y); }
};

// What an exclusive scan starts from.
constexpr uint64_t initial_units = 123;

template <class T> std::string name_of() { return std::is_same_v<T, Pair> ? "custom<f32,f32>" : type_name<T>(); }

template <class T> __host__ __device__ T item_of(uint64_t units) {
  if constexpr (std::is_same_v<T, half>) return half(units * 0x1p-14f);
  else return T(units);
}

// CUB sums half in half, so its bound is wide.
template <class T> __device__ bool is_sum(T value, uint64_t units) {
  const auto near = [=](double got, double bound) { return fabs(got - units) <= bound * units; };
  if constexpr (std::is_same_v<T, Pair>) return near(value.x, 0x1p-16) && near(value.y, 0x1p-16);
  else if constexpr (std::is_same_v<T, half>) return near(float(value) * 0x1p14, 0x1p-3);
  else if constexpr (std::is_same_v<T, f32>) return near(value, 0x1p-16);
  else return value == T(units);
}

template <class T> struct Input {
  const int n;
  const Buffer<T> items{size_t(n)};
  const Buffer<uint64_t> before{n + size_t{1}}; // the exact sum of the items before each, in units

  // `longest` is the most items in one sum.
  void make(uint32_t seed, size_t longest) const {
    const Random values(seed, 0), coins(seed, 1);
    // Nearly all items of half are zero, so that few additions round.
    const float share = std::is_same_v<T, half> ? 256.0f / longest : 1;
    const int high = sizeof(T) > 1 ? 1000 : std::is_signed_v<T> ? INT8_MAX : UINT8_MAX;
    uint64_t *units = before.data;
    generate(before, [=] __device__(size_t i) { return coins.bernoulli(i, share) * values.uniform<int>(i, 0, high); });
    generate(items, [=] __device__(size_t i) { return item_of<T>(units[i]); });
    exclusive_sum_in_place(before);
  }

  // Output i must be `initial` and the first `i + shift` items.
  void check(const Buffer<T> &output, size_t shift, uint64_t initial) const {
    const uint64_t *units = before.data;
    const T *out = output.data;
    expect_all(output.length, "wrong sum",
               [=] __device__(size_t i) { return is_sum(out[i], initial + units[i + shift]); });
  }
};

// Calls `add` with a null pointer to each of rocPRIM's integer and float types, u32 and a struct.
template <class Add> bool for_usual_types(Add add) {
  std::apply([&](auto... each) { (add(each), ...); },
             std::tuple<i8 *, i16 *, i32 *, i64 *, i128 *, half *, f32 *, f64 *, u32 *, Pair *>{});
  return true;
}
