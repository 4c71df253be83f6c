// The device_scan_by_key rows.
#include "runs.cuh"

#include <cub/device/device_scan.cuh>

namespace scan_by_key {

template <class K, class V>
void check(const Runs<K> &runs, const Input<V> &values, const Buffer<V> &output, bool exclusive) {
  const uint64_t *before = values.before.data;
  const u32 *start = runs.starts.data, *rank = runs.heads.ranks.data;
  const V *out = output.data;
  expect_all(runs.n, "wrong sum", [=] __device__(size_t i) {
    return is_sum(out[i], (exclusive ? initial_units + before[i] : before[i + 1]) - before[start[rank[i + 1] - 1]]);
  });
}

template <class K, class V, bool exclusive> Measurement run(const Task &task) {
  const int n = items_in<V>(task.size_or(128 * MiB));
  Runs<K> runs{n};
  const Input<V> values{n};
  const Buffer<V> output(n);
  const u32 longest = task.number("max_segment_length");
  runs.make(task, longest);
  values.make(task.seed, longest);
  const char *name = exclusive ? "cub::DeviceScan::ExclusiveScanByKey" : "cub::DeviceScan::InclusiveSumByKey";
  const EntryPoint entry = with_scratch(name, [&](void *scratch, size_t &bytes) {
    K *keys = runs.keys.data;
    V *in = values.items.data, *out = output.data;
    if constexpr (exclusive)
      return cub::DeviceScan::ExclusiveScanByKey(scratch, bytes, keys, in, out, cuda::std::plus<>{},
                                                 item_of<V>(initial_units), n);
    else return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, in, out, n);
  });
  const auto check_all = [&] { check(runs, values, output, exclusive); };
  return measure({size_t(n), n * (sizeof(K) + 2 * sizeof(V)), {entry}, [&] { output.poison(); }, check_all}, task);
}

template <class K, class V, bool exclusive = false> void add(int longest = 1024) {
  Meta meta{
      {"key_type", type_name<K>()}, {"max_segment_length", std::to_string(longest)}, {"value_type", type_name<V>()}};
  meta["exclusive"] = exclusive ? "true" : "false";
  benchmarks().push_back({"device_scan_by_key", meta, run<K, V, exclusive>});
}

template <class T> void add_rows_of(T *) {
  if constexpr (std::is_same_v<T, u32>) {
    add<T, T>(), add<T, T, true>();
  } else {
    if constexpr (!std::is_same_v<T, Pair>) add<T, i32>();
    if constexpr (is_float<T> || std::is_same_v<T, Pair>)
      for (const int longest : {1, 16, 256, 4096, 65536}) add<i32, T>(longest), add<i32, T, true>(longest);
    else if constexpr (!std::is_same_v<T, i32>) add<i8, T>(), add<i32, T>(), add<i64, T>();
  }
}

[[maybe_unused]] const bool added = for_usual_types([](auto type) { add_rows_of(type); });

} // namespace scan_by_key
