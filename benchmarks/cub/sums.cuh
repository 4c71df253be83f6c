// The values of reduces and scans. Items are whole numbers from 0 to 1000, so their exact sums are known.
#pragma once

#include "inputs.cuh"

// What an exclusive scan starts from.
constexpr uint64_t initial_units = 123;

template <class T> __host__ __device__ T item_of(uint64_t units) {
  if constexpr (std::is_same_v<T, half>) return half(units * 0x1p-14f);
  else if constexpr (is_struct<T>) return T(units, 2 * units);
  else return T(units);
}

// CUB sums half in half, so its bound is wide.
template <class T> __device__ bool is_sum(T value, uint64_t units) {
  const auto near = [=](double got, double bound) { return fabs(got - units) <= bound * units; };
  if constexpr (std::is_same_v<T, Pair>) return near(value.x, 0x1p-16) && near(value.y / 2, 0x1p-16);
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
    const u32 salt = Salts(seed).data;
    // Nearly all items of half are zero, so that few additions round.
    const u32 threshold = std::ceil((std::is_same_v<T, half> ? std::min(1.0, 256.0 / longest) : 1) * all_draws);
    const u32 most = sizeof(T) > 1 ? 1000 : is_unsigned<T> ? UINT8_MAX : INT8_MAX;
    uint64_t *units = before.data;
    generate(before, [=] __device__(size_t i) {
      return Order{}.draw(i, ~salt) < threshold ? Order{}.row(i, salt) * (most + 1) / table_rows : 0;
    });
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
