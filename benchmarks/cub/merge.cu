// The device_merge rows. A and B are the two parts of a random input, each sorted.
#include "sort_rows.cuh"

#include <cub/device/device_merge.cuh>

namespace merging {

template <class T> void put_in_order(const Buffer<T> &output, const Buffer<T> &input, const Buffer<u32> &order) {
  const T *in = input.data;
  const u32 *from = order.data;
  generate(output, [=] __device__(size_t i) { return in[from[i]]; });
}

template <class K, class V, bool pairs> Measurement run(const Task &task) {
  const sort::Columns<K, V, pairs> job(task);
  const int in_a = job.n * task.number("percent_in_a") / 100, in_b = job.n - in_a;
  const Buffer<K> keys(job.n);
  const Buffer<V> values(job.values.length);
  const Buffer<u32> order(job.n);
  sort::argsort(job.keys, order, 0, in_a), sort::argsort(job.keys, order, in_a, in_b);
  put_in_order(keys, job.keys, order);
  if (pairs) put_in_order(values, job.values, order);

  const char *name = pairs ? "cub::DeviceMerge::MergePairs" : "cub::DeviceMerge::MergeKeys";
  return job.measure_with(name, [&](void *scratch, size_t &bytes) {
    if constexpr (pairs)
      return cub::DeviceMerge::MergePairs(scratch, bytes, keys.data, values.data, in_a, keys.data + in_a,
                                          values.data + in_a, in_b, job.keys_out.data, job.values_out.data);
    else return cub::DeviceMerge::MergeKeys(scratch, bytes, keys.data, in_a, keys.data + in_a, in_b, job.keys_out.data);
  });
}

template <class K, class V = u8, bool pairs = false> void add(const char *entropy = "100", const char *percent = "50") {
  Meta meta = sort::meta_of<K, V, pairs>(entropy);
  meta["percent_in_a"] = percent;
  benchmarks().push_back({"device_merge", meta, run<K, V, pairs>});
}

template <class... K> void add_keys() { (add<K>(), ...); }
template <class K, class... V> void add_pairs() { (add<K, V, true>(), ...); }
template <class... K> void add_twins() { (add<K, K, true>(), ...); }

bool add_all() {
  add_keys<i8, i16, i32, i64, i128, u32, half, f32, f64>();
  add<u32>("20"), add<u32>("0"), add<u32>("100", "99"), add<u32, u32, true>("100", "99");
  add_pairs<i32, i8, i32, i64>(), add_pairs<i64, i8, i32, i64>();
  add_twins<i8, i16, u32, i128>();
  return true;
}

[[maybe_unused]] const bool added = add_all();

} // namespace merging
