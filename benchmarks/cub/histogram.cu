// The device_histogram rows, but for the 128-bit integers, which CUB does not take.
#include "device.cuh"

#include <cub/device/device_histogram.cuh>

#include <numeric>

namespace histogram {

// Bins that are `scale` wide, from 0 on. A sample is the AND of `draws` random words, modulo `values`.
struct Rule {
  int bins, scale, draws, values;
  bool even;
};

template <class T> using Level = std::conditional_t<!is_float<T> && sizeof(T) < 4, int, T>;

template <class T> __device__ T sample_of(Random random, size_t i, Rule rule) {
  u32 bits = ~0u;
  for (int draw = 0; draw < rule.draws; draw++) bits &= random.bits(5 * i + draw);
  const u32 value = rule.draws ? bits % rule.values : rule.values / 2;
  if constexpr (std::is_same_v<T, half>) return __uint2half_rz(value);
  else return T(value);
}

// The samples in the bins up to each, if every sample were `factor` times as large.
template <class T> std::vector<u32> totals_of(const Buffer<T> &samples, Rule rule, double factor) {
  const Buffer<u32> counts(rule.bins);
  counts.set_bytes(0);
  const T *in = samples.data;
  u32 *count = counts.data;
  expect_all(samples.length, "", [=] __device__(size_t i) {
    const double bin = static_cast<double>(in[i]) * factor / rule.scale;
    if (bin >= 0 && bin < rule.bins) atomicAdd(count + static_cast<int>(bin), 1u);
    return true;
  });
  std::vector<u32> totals = counts.read_all();
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  return totals;
}

template <class T> Measurement run(const Settings &settings, Rule rule) {
  const int n = items_in<T>(settings.size_or(128 * MiB));
  const Buffer<T> samples(n);
  const Buffer<Level<T>> edges(rule.bins + 1);
  const Buffer<u32> counts(rule.bins);
  const Random random(settings.seed, 0);
  generate(samples, [=] __device__(size_t i) { return sample_of<T>(random, i, rule); });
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
    if (!rule.even)
      return cub::DeviceHistogram::HistogramRange(scratch, bytes, samples.data, counts.data, levels, edges.data, n);
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, samples.data, counts.data, levels, Level<T>(0),
                                               Level<T>(rule.bins * rule.scale), n);
  });
  return measure({size_t(n), n * sizeof(T) + rule.bins * sizeof(u32), {entry}, [&] { counts.poison(); }, check}, settings);
}

template <class T> void add(Meta meta, Rule rule) {
  meta.insert({{"bins", uint64_t(rule.bins)}, {"subalgo", rule.even ? "even" : "range"}, {"value_type", type_name<T>()}});
  benchmarks().push_back({"device_histogram", meta, [=](const Settings &settings) { return run<T>(settings, rule); }});
}

template <class T> void add_even(int bins, int scale) {
  for (const auto &[entropy, draws] : std::map<uint64_t, int>{{100, 1}, {54, 3}, {20, 5}, {0, 0}})
    add<T>({{"entropy", entropy}, {"scale", uint64_t(scale)}}, {bins, scale, draws, bins * scale, true});
}

template <class T> void add_rows(int bins, int scale) {
  add_even<T>(bins, scale);
  if (!std::is_same_v<T, half> || bins <= 2048) add<T>({}, {bins, 1, 1, sizeof(T) > 1 || bins < 256 ? bins + 1 : 256, false});
}

bool add_all() {
  for (const int bins : {10, 100, 1000, 10'000}) {
    add_rows<i32>(bins, 1234), add_rows<u32>(bins, 1234), add_rows<f32>(bins, 1234), add_rows<f64>(bins, 1234);
    add_rows<i64>(bins, 12'345), add_rows<i16>(bins, 5), add_rows<half>(bins, 5);
  }
  add_rows<u8>(16, 16), add_rows<u8>(256, 1), add_even<u32>(1'000'000, 1234);
  return true;
}

[[maybe_unused]] const bool added = add_all();

} // namespace histogram
