// The device_run_length_encode and device_reduce_by_key rows.
#include "runs.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>

namespace reduce_by_key {

// Without `units`, the totals are the lengths.
template <class K, class V> struct Outputs {
  const Runs<K> &runs;
  const uint64_t *units;
  const Buffer<K> keys{size_t(runs.n)};
  const Buffer<V> totals{size_t(runs.n)};
  const Buffer<u32> count{1};

  void check() const {
    const size_t expected = runs.heads.kept;
    if (count.read(0) != expected) throw std::runtime_error("wrong count");
    const uint64_t *before = units;
    const u32 *start = runs.starts.data;
    const K *in = runs.keys.data, *key = keys.data;
    const V *total = totals.data;
    expect_all(expected, "wrong run", [=] __device__(size_t run) {
      const u32 first = start[run], end = start[run + 1];
      return key[run] == in[first] && is_sum(total[run], before ? before[end] - before[first] : end - first);
    });
  }

  Measurement measured(const Task &task, const EntryPoint &entry) const {
    const size_t n = runs.n,
                 bytes = n * (sizeof(K) + (units ? sizeof(V) : 0)) + runs.heads.kept * (sizeof(K) + sizeof(V));
    const auto poison = [&] { keys.poison(), totals.poison(), count.poison(); };
    return measure({n, bytes, {entry}, poison, [&] { check(); }}, task);
  }
};

template <class K> Measurement encode(const Task &task) {
  Runs<K> runs{items_in<K>(task.size_or(128 * MiB))};
  runs.make(task, task.number("keys_max_length"));
  const Outputs<K, u32> out{runs, nullptr};
  return out.measured(task, with_scratch("cub::DeviceRunLengthEncode::Encode", [&](void *scratch, size_t &bytes) {
                        return cub::DeviceRunLengthEncode::Encode(scratch, bytes, runs.keys.data, out.keys.data,
                                                                  out.totals.data, out.count.data, runs.n);
                      }));
}

template <class K, class V> Measurement reduce(const Task &task) {
  Runs<K> runs{items_in<char[sizeof(K) + sizeof(V)]>(task.size_or(128 * MiB))};
  const Input<V> values{runs.n};
  const u32 longest = task.number("max_segment_length");
  runs.make(task, longest);
  values.make(task.seed, longest);
  const Outputs<K, V> out{runs, values.before.data};
  return out.measured(task, with_scratch("cub::DeviceReduce::ReduceByKey", [&](void *scratch, size_t &bytes) {
                        return cub::DeviceReduce::ReduceByKey(scratch, bytes, runs.keys.data, out.keys.data,
                                                              values.items.data, out.totals.data, out.count.data,
                                                              cuda::std::plus<>{}, runs.n);
                      }));
}

template <class K, class V> void add() {
  for (const char *longest : {"10", "1000"}) {
    const Meta meta{{"key_type", type_name<K>()}, {"max_segment_length", longest}, {"value_type", type_name<V>()}};
    benchmarks().push_back({"device_reduce_by_key", meta, reduce<K, V>});
  }
}

template <class K> void add_rows_of(K *) {
  for (const char *longest : {"10", "1000"}) {
    const Meta meta{{"key_type", type_name<K>()}, {"keys_max_length", longest}};
    benchmarks().push_back({"device_run_length_encode", meta, encode<K>});
  }
  add<i32, K>();
  if constexpr (std::is_same_v<K, u32>) add<K, u32>();
  else if constexpr (is_float<K>) add<K, f32>();
  else if constexpr (!std::is_same_v<K, i32> && !std::is_same_v<K, Pair>)
    add<K, i8>(), add<K, i32>(), add<K, i64>(), add<K, half>();
}

[[maybe_unused]] const bool added = for_usual_types([](auto type) { add_rows_of(type); });

} // namespace reduce_by_key
