// The device_partition rows. CUB's quickest partition has one output, which the rejected items fill from its end.
#include "selection.cuh"

#include <cub/device/device_partition.cuh>

namespace partition {

template <class T> void check(const Selection &selection, const Buffer<T> &input, const Buffer<T> &output) {
  if (selection.count.read(0) != selection.kept) throw std::runtime_error("wrong count");
  const uint32_t *rank = selection.ranks.data;
  const T *in = input.data, *out = output.data;
  const size_t last = input.length - 1;
  expect_all(input.length, "misplaced input",
             [=] __device__(size_t i) { return out[rank[i + 1] > rank[i] ? rank[i] : last - (i - rank[i])] == in[i]; });
}

template <class T, bool flagged> Measurement run(const Task &task) {
  const int n = items_in<T>(task.size_or(128 * MiB));
  const Buffer<T> input(n), output(n);
  const Buffer<i8> flags(flagged ? n : 1);
  Selection selection{n};
  uint32_t *count = selection.count.data;
  LessThan<T> is_small{};
  if (flagged) make_flagged(task, selection, input, flags);
  else is_small = make_tested(task, selection, input);

  const char *name = flagged ? "cub::DevicePartition::Flagged" : "cub::DevicePartition::If";
  const EntryPoint entry = with_scratch(name, [&](void *scratch, size_t &bytes) {
    if constexpr (flagged)
      return cub::DevicePartition::Flagged(scratch, bytes, input.data, flags.data, output.data, count, n);
    else return cub::DevicePartition::If(scratch, bytes, input.data, output.data, count, n, is_small);
  });
  const auto poison = [&] { selection.count.poison(), output.poison(); };
  return measure({size_t(n), n * (2 * sizeof(T) + flagged), {entry}, poison, [&] { check(selection, input, output); }},
                 task);
}

template <class T> void add(T *) {
  for (const char *probability : {"0.05", "0.25", "0.50", "0.75"}) {
    Meta meta{{"data_type", type_name<T>()}, {"probability", probability}, {"subalgo", "two_way_predicate"}};
    benchmarks().push_back({"device_partition", meta, run<T, false>});
    meta["subalgo"] = "two_way_flag", meta["flag_type"] = type_name<i8>();
    benchmarks().push_back({"device_partition", meta, run<T, true>});
  }
}

[[maybe_unused]] const bool added = for_usual_types([](auto type) { add(type); });

} // namespace partition
