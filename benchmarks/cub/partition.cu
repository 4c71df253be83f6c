// The device_partition rows. CUB's quickest partition has one output, which the rejected items fill from its end.
#include "selection.cuh"
#include "sums.cuh"

#include <cub/device/device_partition.cuh>

namespace partition {

template <class T> __device__ T item_from(Random random, size_t i, bool flagged) {
  if constexpr (std::is_same_v<T, Pair>) return Pair(item_from<f32>(random, i, flagged));
  else return flagged ? random.full_range<T>(i) : random.uniform<T>(i, 0, 126);
}

template <class T> void check(const Selection &selection, const Buffer<T> &input, const Buffer<T> &output) {
  if (selection.count.read(0) != selection.kept) throw std::runtime_error("wrong count");
  const uint32_t *rank = selection.ranks.data;
  const T *in = input.data, *out = output.data;
  const size_t last = input.length - 1;
  expect_all(input.length, "misplaced input",
             [=] __device__(size_t i) { return out[rank[i + 1] > rank[i] ? rank[i] : last - (i - rank[i])] == in[i]; });
}

template <class T> Measurement run(const Settings &settings, bool flagged, float p) {
  const int n = items_in<T>(settings.size_or(128 * MiB));
  const Buffer<T> input(n), output(n);
  const Buffer<i8> flag_buffer(n);
  Selection selection{n};
  T *in = input.data;
  i8 *flags = flag_buffer.data;
  uint32_t *count = selection.count.data;
  const T limit = T(127 * p);
  const Random values(settings.seed, 0), coins(settings.seed, 1);
  generate(input, [=] __device__(size_t i) { return item_from<T>(values, i, flagged); });
  generate(flag_buffer, [=] __device__(size_t i) { return flagged ? coins.bernoulli(i, p) : in[i] < limit; });
  selection.decide([=] __device__(size_t i) { return flags[i] != 0; });

  const char *name = flagged ? "cub::DevicePartition::Flagged" : "cub::DevicePartition::If";
  const EntryPoint entry = with_scratch(name, [&](void *scratch, size_t &bytes) {
    if (flagged) return cub::DevicePartition::Flagged(scratch, bytes, in, flags, output.data, count, n);
    return cub::DevicePartition::If(scratch, bytes, in, output.data, count, n, LessThan<T>{limit});
  });
  const auto poison = [&] { selection.count.poison(), output.poison(); };
  return measure({size_t(n), n * (2 * sizeof(T) + flagged), {entry}, poison, [&] { check(selection, input, output); }},
                 settings);
}

template <class T> void add(T *) {
  for (const std::string probability : {"0.05", "0.25", "0.50", "0.75"})
    for (const bool flagged : {true, false}) {
      Meta meta{{"data_type", name_of<T>()}, {"probability", probability}};
      meta["subalgo"] = flagged ? "two_way_flag" : "two_way_predicate";
      if (flagged) meta["flag_type"] = type_name<i8>();
      benchmarks().push_back(
          {"device_partition", meta, [=](const Settings &s) { return run<T>(s, flagged, std::stof(probability)); }});
    }
}

[[maybe_unused]] const bool added = for_usual_types([](auto type) { add(type); });

} // namespace partition
