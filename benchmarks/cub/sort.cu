// The device_radix_sort rows.
#include "sort.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace sort {

template <class K> void prove_order(const Buffer<K> &keys, const Buffer<u32> &order) {
  const int n = keys.length;
  const Buffer<K> sorted(n);
  const Buffer<u32> indices(n);
  generate(indices, [] __device__(size_t i) { return u32(i); });
  const EntryPoint argsort = with_scratch("argsort", [&](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data, sorted.data, indices.data, order.data, n);
  });
  argsort.call();
  expect_stable(keys, order, Buffer<int>(std::vector<int>{0, n}));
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
