// The device_radix_sort rows. An output is held against an order of the indices, which a plain kernel has proved.
#include "inputs.cuh"

#include <cub/device/device_radix_sort.cuh>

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

template <class K> void prove_order(const Buffer<K> &keys, const Buffer<u32> &order) {
  const int n = keys.length;
  const Buffer<K> sorted(n);
  const Buffer<u32> indices(n);
  generate(indices, [] __device__(size_t i) { return u32(i); });
  const EntryPoint argsort = with_scratch("argsort", [&](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data, sorted.data, indices.data, order.data, n);
  });
  argsort.call();
  const K *key = keys.data;
  const u32 *from = order.data;
  expect_all(n, "the reference is out of order", [=] __device__(size_t i) {
    if (from[i] >= n || (i > 0 && from[i - 1] >= n)) return false;
    return i == 0 || key[from[i - 1]] < key[from[i]] || (key[from[i - 1]] == key[from[i]] && from[i - 1] < from[i]);
  });
}

template <class T> void check(const Buffer<T> &input, const Buffer<T> &output, const Buffer<u32> &order) {
  const T *in = input.data, *out = output.data;
  const u32 *from = order.data;
  expect_all(output.length, "wrong item", [=] __device__(size_t i) { return same_bits(out[i], in[from[i]]); });
}

template <class K, class V, bool pairs> Measurement run(const Task &task) {
  const int n = items_in<K>(task.size_or(128 * MiB));
  const Buffer<K> keys(n), keys_out(n);
  const Buffer<V> values(pairs ? n : 1), values_out(pairs ? n : 1);
  const Buffer<u32> order(n);
  const Salts salts(task.seed);
  const int draws = draws_for(task);
  const Order given = order_of(task, n);
  generate(keys, [=] __device__(size_t i) { return item_at<K>(i, salts.data, draws, given); });
  generate(values, [=] __device__(size_t i) { return item_at<V>(i, salts.values, 1, {}); });
  prove_order(keys, order);

  const char *name = pairs ? "cub::DeviceRadixSort::SortPairs" : "cub::DeviceRadixSort::SortKeys";
  const EntryPoint entry = with_scratch(name, [&](void *scratch, size_t &bytes) {
    if constexpr (pairs)
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data, keys_out.data, values.data, values_out.data, n);
    else return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data, keys_out.data, n);
  });
  const auto poison = [&] { keys_out.poison(), values_out.poison(); };
  const auto check_all = [&] {
    check(keys, keys_out, order);
    if (pairs) check(values, values_out, order);
  };
  return measure({size_t(n), 2 * n * (sizeof(K) + pairs * sizeof(V)), {entry}, poison, check_all}, task);
}

template <class K, class V = u8, bool pairs = false> void add(const char *entropy = "100") {
  const Meta meta{{"entropy", entropy}, {"key_type", type_name<K>()}, {"value_type", pairs ? type_name<V>() : "empty"}};
  benchmarks().push_back({"device_radix_sort", meta, run<K, V, pairs>});
}

template <class... K> void add_keys() { (add<K>(), ...); }
template <class K, class... V> void add_pairs() { (add<K, V, true>(), ...); }
template <class... K> void add_twins() { (add<K, K, true>(), ...); }

bool add_all() {
  add_keys<i8, i16, i32, i64, i128, u8, u32, half, f32>();
  add<u32>("54"), add<u32>("20"), add<u32>("0");
  add_pairs<i32, f32, f64>(), add_pairs<i64, f32, f64>();
  add_twins<i8, u8, u32, half, i128, u128>();
  return true;
}

[[maybe_unused]] const bool added = add_all();

} // namespace sort
