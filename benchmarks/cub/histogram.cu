// The device_histogram rows.
#include "inputs.cuh"

#include <cub/device/device_histogram.cuh>
#include <thrust/iterator/transform_iterator.h>

#include <numeric>

namespace histogram {

// Bins that are `scale` wide, from 0 on. A sample is the AND of `draws` random words, modulo `values`.
struct Rule {
  int bins, scale, draws, values;
  bool even;
};

template <class T> using Level = std::conditional_t<(!is_float<T> && sizeof(T) < 4) || sizeof(T) == 16, int, T>;

// CUB takes no 128-bit samples, so they are narrowed as they are loaded. Those that do not fit lie in no bin.
struct Narrow {
  template <class T> __host__ __device__ int operator()(T sample) const {
    return u128(sample) >> 31 ? -1 : int(sample);
  }
};

template <class T> auto taken(T *samples) {
  if constexpr (sizeof(T) == 16) return thrust::make_transform_iterator(samples, Narrow{});
  else return samples;
}

template <class T> Rule rule_of(const Task &task) {
  const int bins = task.number("bins"), most = sizeof(T) < 4 ? 1 << 8 * (sizeof(T) % 4) : INT32_MAX;
  if (task.text("subalgo") == "range") return {bins, 1, 1, std::min(bins + 1, most), false};
  const int scale = task.number("scale");
  return {bins, scale, draws_for(task), std::min(bins * scale, most), true};
}

template <class T> __device__ T sample_of(u32 index, u32 salt, Order order, Rule rule) {
  u32 bits = ~0u;
  for (int turn = 0; turn < rule.draws; turn++) bits &= order.word(index, scramble(salt + turn));
  const u32 values = rule.values, rising = bits / (UINT32_MAX / values);
  u32 value = !rule.draws ? values / 2 : !order.step ? bits % values : rising < values ? rising : values - 1;
  // A float keeps the high bits that it has room for.
  const int significant = std::is_same_v<T, half> ? 11 : std::is_same_v<T, f32> ? 24 : 32;
  for (int excess = 0; uint64_t{value} >> excess >> significant; excess++) value &= ~(1u << excess);
  return T(value);
}

// The samples in the bins up to each, if every sample were `factor` times as large.
template <class T> std::vector<u32> totals_of(const Buffer<T> &samples, Rule rule, double factor) {
  const Buffer<u32> counts(rule.bins);
  counts.set_bytes(0);
  const T *in = samples.data;
  u32 *count = counts.data;
  for_each_index(samples.length, [=] __device__(size_t i) {
    const double bin = static_cast<double>(in[i]) * factor / rule.scale;
    if (bin >= 0 && bin < rule.bins) atomicAdd(count + static_cast<int>(bin), 1u);
  });
  std::vector<u32> totals = counts.read_all();
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  return totals;
}

template <class T> Measurement run(const Task &task) {
  const Rule rule = rule_of<T>(task);
  const int n = items_in<T>(task.size_or(128 * MiB));
  const Buffer<T> samples(n);
  const Buffer<Level<T>> edges(rule.bins + 1);
  const Buffer<u32> counts(rule.bins);
  const u32 salt = Salts(task.seed).data;
  const Order order = order_of(task, n);
  generate(samples, [=] __device__(size_t i) { return sample_of<T>(i, salt, order, rule); });
  generate(edges, [] __device__(size_t i) { return Level<T>(int(i)); });

  // CUB finds the even bin of a float in that float's arithmetic, so a sample near an edge may lie on either side.
  const double slack = !rule.even || !is_float<T> ? 0 : sizeof(T) == 2 ? 0x1p-8 : 0x1p-21;
  const std::vector<u32> least = totals_of(samples, rule, 1 + slack), most = totals_of(samples, rule, 1 - slack);
  const auto check = [&] {
    const std::vector<u32> actual = counts.read_all();
    uint64_t total = 0;
    for (int bin = 0; bin < rule.bins; bin++) {
      total += actual[bin];
      if (total < least[bin] || total > most[bin]) throw std::runtime_error("wrong bin " + std::to_string(bin));
    }
  };
  const char *name = rule.even ? "cub::DeviceHistogram::HistogramEven" : "cub::DeviceHistogram::HistogramRange";
  const EntryPoint entry = with_scratch(name, [&](void *scratch, size_t &bytes) {
    const int levels = rule.bins + 1;
    const auto in = taken(samples.data);
    if (!rule.even) return cub::DeviceHistogram::HistogramRange(scratch, bytes, in, counts.data, levels, edges.data, n);
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, in, counts.data, levels, Level<T>(0),
                                               Level<T>(rule.bins * rule.scale), n);
  });
  return measure({size_t(n), n * sizeof(T) + rule.bins * sizeof(u32), {entry}, [&] { counts.poison(); }, check}, task);
}

template <class T> void add(const char *subalgo, int bins, Meta meta) {
  meta.insert({{"bins", std::to_string(bins)}, {"subalgo", subalgo}, {"value_type", type_name<T>()}});
  benchmarks().push_back({"device_histogram", meta, run<T>});
}

template <class T> void add_even(int bins, int scale) {
  for (const char *entropy : {"100", "54", "20", "0"})
    add<T>("even", bins, {{"entropy", entropy}, {"scale", std::to_string(scale)}});
}

template <class T> void add_rows(int bins, int scale) {
  add_even<T>(bins, scale);
  if (!std::is_same_v<T, half> || bins <= 2048) add<T>("range", bins, {});
}

bool add_all() {
  for (const int bins : {10, 100, 1000, 10'000}) {
    add_rows<i32>(bins, 1234), add_rows<u32>(bins, 1234), add_rows<f32>(bins, 1234), add_rows<f64>(bins, 1234);
    add_rows<i64>(bins, 12'345), add_rows<i16>(bins, 5), add_rows<half>(bins, 5);
  }
  for (const int bins : {16, 256})
    add_rows<u8>(bins, 256 / bins), add_rows<i128>(bins, 256 / bins), add_rows<u128>(bins, 256 / bins);
  add_even<u32>(1'000'000, 1234);
  return true;
}

[[maybe_unused]] const bool added = add_all();

} // namespace histogram
