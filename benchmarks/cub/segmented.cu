// The device_segmented_reduce rows.
#include "sums.cuh"

#include <cub/device/device_segmented_reduce.cuh>

#include <algorithm>
#include <numeric>

namespace segmented {

// The segments have random shares of all items: uniform ones, or by Zipf's law.
std::vector<int> offsets_of(int items, int segments, bool skewed, uint32_t seed) {
  std::vector<double> ends(segments);
  for (int i = 0; i < segments; i++) {
    const uint32_t word = random_word(seed, i);
    ends[i] = (i ? ends[i - 1] : 0) + (skewed ? 1.0 / (1 + word % segments) : word + 1.0);
  }
  std::vector<int> offsets{0};
  for (const double end : ends) offsets.push_back(std::lround(end / ends.back() * items));
  return offsets;
}

template <class T> void check(const Input<T> &input, const Buffer<int> &offsets, const Buffer<T> &output) {
  const uint64_t *before = input.before.data;
  const int *at = offsets.data;
  const T *out = output.data;
  expect_all(output.length, "wrong sum",
             [=] __device__(size_t i) { return is_sum(out[i], before[at[i + 1]] - before[at[i]]); });
}

template <class T> Measurement run(const Task &task) {
  const Input<T> input{items_in<T>(task.size_or(128 * MiB))};
  const size_t n = input.n;
  const int segments = task.number("segment_count");
  std::vector<int> marks = offsets_of(n, segments, task.text("lengths") == "skewed", Salts(task.seed).keep);
  const Buffer<int> offsets(marks);
  const Buffer<T> output(segments);
  std::adjacent_difference(marks.begin(), marks.end(), marks.begin());
  input.make(task.seed, *std::max_element(marks.begin(), marks.end()));
  const EntryPoint entry = with_scratch("cub::DeviceSegmentedReduce::Sum", [&](void *scratch, size_t &bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, input.items.data, output.data, segments, offsets.data,
                                           offsets.data + 1);
  });
  const size_t bytes = (n + segments) * sizeof(T) + offsets.length * sizeof(int);
  return measure({n, bytes, {entry}, [&] { output.poison(); }, [&] { check(input, offsets, output); }}, task);
}

template <class T> void add(int segments, bool skewed = false) {
  Meta meta{{"key_type", type_name<T>()}, {"segment_count", std::to_string(segments)}};
  if (skewed) meta["lengths"] = "skewed";
  benchmarks().push_back({"device_segmented_reduce", meta, run<T>});
}

template <class T> void add_rows_of(T *) {
  for (const int segments : {1, 10, 100, 1000, 10'000}) add<T>(segments);
  if constexpr (std::is_same_v<T, u32>) add<T>(1'000'000), add<T>(10'000, true), add<T>(1'000'000, true);
}

[[maybe_unused]] const bool added = for_usual_types([](auto type) { add_rows_of(type); });

} // namespace segmented
