// The device_radix_sort rows.
#include "sort_rows.cuh"

namespace sort {

template <class K, class V, bool pairs> Measurement run(const Task &task) {
  const Columns<K, V, pairs> job(task);
  const char *name = pairs ? "cub::DeviceRadixSort::SortPairs" : "cub::DeviceRadixSort::SortKeys";
  return job.measure_with(name, [&](void *scratch, size_t &bytes) {
    if constexpr (pairs)
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, job.keys.data, job.keys_out.data, job.values.data,
                                             job.values_out.data, job.n);
    else return cub::DeviceRadixSort::SortKeys(scratch, bytes, job.keys.data, job.keys_out.data, job.n);
  });
}

template <class K, class V = u8, bool pairs = false> void add(const char *entropy = "100") {
  benchmarks().push_back({"device_radix_sort", meta_of<K, V, pairs>(entropy), run<K, V, pairs>});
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
