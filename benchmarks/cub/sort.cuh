// The inputs and checks of the sorts. An output is held against an order of the indices, which a plain kernel has proved.
#pragma once

#include "inputs.cuh"

namespace sort {

// Each bit is the AND of `draws` random ones, and without draws all keys are equal.
template <class T> __device__ T item_at(u32 index, u32 salt, int draws, Order order) {
  u128 bits = 0;
  for (u32 at = 0; 4 * at < sizeof(T) && draws > 0; at++) {
    u32 word = ~0u;
    for (int turn = 0; turn < draws; turn++) word &= order.word(index, scramble(salt + 4 * turn + at));
    if (order.step && !is_unsigned<T>) word ^= 1u << 31;
    if (order.step && !is_float<T> && sizeof(T) < 4) word >>= (32 - 8 * sizeof(T)) % 32;
    bits |= u128{word} << 32 * at;
  }
  const float value = (static_cast<i32>(bits) >> 8) * 0x1p-13f;
  if constexpr (std::is_same_v<T, half>) return __float2half_rz(value);
  else return is_float<T> ? T(value) : T(bits);
}

template <class T> __device__ bool same_bits(T a, T b) {
  const auto *x = reinterpret_cast<const u8 *>(&a), *y = reinterpret_cast<const u8 *>(&b);
  for (size_t byte = 0; byte < sizeof(T); byte++)
    if (x[byte] != y[byte]) return false;
  return true;
}

// Throws unless `order` sorts each segment between two `offsets` stably. They run from 0 to the number of keys.
template <class K> void expect_stable(const Buffer<K> &keys, const Buffer<u32> &order, const Buffer<int> &offsets) {
  const K *key = keys.data;
  const u32 *from = order.data;
  const int *at = offsets.data, segments = offsets.length - 1;
  expect_all(keys.length, "the reference is out of order", [=] __device__(size_t i) {
    int segment = 0;
    for (int step = 1 << 30; step > 0; step /= 2)
      if (step < segments - segment && at[segment + step] <= i) segment += step;
    const auto is_within = [&](u32 index) { return index >= at[segment] && index < at[segment + 1]; };
    if (i == at[segment]) return is_within(from[i]);
    if (!is_within(from[i]) || !is_within(from[i - 1])) return false;
    return key[from[i - 1]] < key[from[i]] || (key[from[i - 1]] == key[from[i]] && from[i - 1] < from[i]);
  });
}

template <class T> void check(const Buffer<T> &input, const Buffer<T> &output, const Buffer<u32> &order) {
  const T *in = input.data, *out = output.data;
  const u32 *from = order.data;
  expect_all(output.length, "wrong item", [=] __device__(size_t i) { return same_bits(out[i], in[from[i]]); });
}

} // namespace sort
