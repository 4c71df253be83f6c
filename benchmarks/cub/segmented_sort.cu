// The device_segmented_radix_sort_keys and device_segmented_radix_sort_pairs rows.
#include "sort.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace segmented_sort {

// Lengths are close to normal with a deviation of 10%, or follow Zipf's law. The segments end where the items do.
std::vector<int> offsets_of(const Task &task, int most_items) {
  const int segments = task.number("segment_count");
  const double length = task.number("segment_length");
  const bool skewed = task.text("lengths") == "skewed";
  std::vector<double> ends(segments);
  for (int i = 0; i < segments; i++) {
    const u32 word = random_word(Salts(task.seed).keep, i);
    const u32 bytes = (word & 255) + (word >> 8 & 255) + (word >> 16 & 255) + (word >> 24);
    ends[i] = (i ? ends[i - 1] : 0) + (skewed ? 1.0 / (1 + word % segments) : 968 + bytes);
  }
  std::vector<int> offsets{0};
  for (int i = 0; i < segments && offsets.back() < most_items; i++)
    offsets.push_back(std::min<double>(most_items, std::round(ends[i] / ends.back() * (segments * length))));
  return offsets;
}

// CUB finds the order, and a plain kernel proves it.
template <class K> void prove_order(const Buffer<K> &keys, const Buffer<u32> &order, const Buffer<int> &offsets) {
  const Buffer<K> sorted(keys.length);
  const Buffer<u32> indices(keys.length);
  generate(indices, [] __device__(size_t i) { return u32(i); });
  const EntryPoint argsort = with_scratch("argsort", [&](void *scratch, size_t &bytes) {
    return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, keys.data, sorted.data, indices.data, order.data,
                                                     keys.length, offsets.length - 1, offsets.data, offsets.data + 1);
  });
  argsort.call();
  sort::expect_stable(keys, order, offsets);
}

template <class K, class V, bool pairs> Measurement run(const Task &task) {
  const std::vector<int> marks = offsets_of(task, items_in<K>(task.size_or(128 * MiB)));
  const int n = marks.back(), segments = marks.size() - 1;
  const Buffer<int> offsets(marks);
  const Buffer<K> keys(n), keys_out(n);
  const Buffer<V> values(pairs ? n : 1), values_out(pairs ? n : 1);
  const Buffer<u32> order(n);
  const Salts salts(task.seed);
  const Order given = order_of(task, n);
  generate(keys, [=] __device__(size_t i) { return sort::item_at<K>(i, salts.data, 1, given); });
  generate(values, [=] __device__(size_t i) { return sort::item_at<V>(i, salts.values, 1, {}); });
  prove_order(keys, order, offsets);

  int *const begins = offsets.data, *const ends = begins + 1;
  const std::string kind = pairs ? "Pairs" : "Keys";
  EntryPoint mixed = with_scratch("cub::DeviceSegmentedSort::StableSort" + kind, [&](void *scratch, size_t &bytes) {
    using Sort = cub::DeviceSegmentedSort;
    if constexpr (pairs)
      return Sort::StableSortPairs(scratch, bytes, keys.data, keys_out.data, values.data, values_out.data, n, segments,
                                   begins, ends);
    else return Sort::StableSortKeys(scratch, bytes, keys.data, keys_out.data, n, segments, begins, ends);
  });
  // Beyond some hundred segments it groups them by length, and reads the sizes of the groups back.
  mixed.waits = segments > 300;
  const EntryPoint radix = with_scratch("cub::DeviceSegmentedRadixSort::Sort" + kind, [&](void *scratch, size_t &bytes) {
    using Sort = cub::DeviceSegmentedRadixSort;
    if constexpr (pairs)
      return Sort::SortPairs(scratch, bytes, keys.data, keys_out.data, values.data, values_out.data, n, segments, begins,
                             ends);
    else return Sort::SortKeys(scratch, bytes, keys.data, keys_out.data, n, segments, begins, ends);
  });
  const auto poison = [&] { keys_out.poison(), values_out.poison(); };
  const auto check = [&] {
    sort::check(keys, keys_out, order);
    if (pairs) sort::check(values, values_out, order);
  };
  const size_t bytes = 2 * size_t(n) * (sizeof(K) + pairs * sizeof(V)) + offsets.length * sizeof(int);
  return measure({size_t(n), bytes, {mixed, radix}, poison, check}, task);
}

template <class K, class V, bool pairs> void add(int segments, int length, bool skewed = false) {
  Meta meta{{"key_type", type_name<K>()},
            {"value_type", pairs ? type_name<V>() : "empty"},
            {"segment_count", std::to_string(segments)},
            {"segment_length", std::to_string(length)}};
  if (skewed) meta["lengths"] = "skewed";
  const std::string algo = pairs ? "device_segmented_radix_sort_pairs" : "device_segmented_radix_sort_keys";
  benchmarks().push_back({algo, meta, run<K, V, pairs>});
}

template <class K, class V = u8, bool pairs = false> void add_rows() {
  constexpr bool is_main = std::is_same_v<K, i32>;
  for (const int segments : {10, 100, 1000, 10'000, 100'000})
    for (const int length : {30, 256, 3000, 300'000}) {
      const double items = double(segments) * length;
      if (is_main ? items >= 3e4 && items <= 3e7 : items >= 2e6 && items <= 3e6) add<K, V, pairs>(segments, length);
    }
  if (is_main) add<K, V, pairs>(1'000'000, 30, true);
}

bool add_all() {
  add_rows<i32>(), add_rows<i8>(), add_rows<f32>(), add_rows<i128>();
  add_rows<i32, i32, true>(), add_rows<half, i32, true>(), add_rows<i64, i64, true>();
  return true;
}

[[maybe_unused]] const bool added = add_all();

} // namespace segmented_sort
