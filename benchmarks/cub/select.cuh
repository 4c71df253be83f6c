// The device_select rows. They take long to compile, so several files add them.
#pragma once

#include "selection.cuh"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/transform_iterator.h>

namespace selects {

constexpr size_t default_size = 128 * MiB;

struct NonZero {
  template <class F> __host__ __device__ bool operator()(const F &flag) const { return flag != 0; }
};

// An input, and the output that its kept items go to.
template <class T> struct Column {
  const Buffer<T> in, out;
  explicit Column(int items) : in(items), out(items) {}
};

template <class... T>
Measurement measure_select(const Task &task, const Selection &selection, size_t flag_size,
                           std::vector<EntryPoint> entry_points, const Column<T> &...columns) {
  const size_t items = selection.items, width = (sizeof(T) + ...);
  return measure({items, items * (width + flag_size) + selection.kept * width, std::move(entry_points),
                  [&] { selection.count.poison(), (columns.out.poison(), ...); },
                  [&] { (selection.check(columns.in, columns.out), ...); }},
                 task);
}

template <class T, class F, bool predicated> Measurement by_flag(const Task &task) {
  const int n = items_in<T>(task.size_or(default_size));
  const Column<T> data(n);
  const Buffer<F> flag_buffer(n);
  Selection selection{n};
  T *in = data.in.data, *out = data.out.data;
  F *flags = flag_buffer.data;
  uint32_t *count = selection.count.data;
  make_flagged(task, selection, data.in, flag_buffer);

  std::vector<EntryPoint> entry_points;
  if constexpr (predicated) {
    entry_points.push_back(with_scratch("cub::DeviceSelect::FlaggedIf", [=](void *scratch, size_t &bytes) {
      return cub::DeviceSelect::FlaggedIf(scratch, bytes, in, flags, out, count, n, NonZero{});
    }));
  }
  if constexpr (sizeof(F) == 1) {
    entry_points.push_back(with_scratch("cub::DeviceSelect::Flagged", [=](void *scratch, size_t &bytes) {
      return cub::DeviceSelect::Flagged(scratch, bytes, in, flags, out, count, n);
    }));
  } else {
    // Narrowing a wide flag as it is loaded saves registers and shared memory.
    const auto narrowed = thrust::make_transform_iterator(flags, NonZero{});
    entry_points.push_back(
        with_scratch("cub::DeviceSelect::Flagged, transform_iterator", [=](void *scratch, size_t &bytes) {
          return cub::DeviceSelect::Flagged(scratch, bytes, in, narrowed, out, count, n);
        }));
  }
  return measure_select(task, selection, sizeof(F), entry_points, data);
}

template <class T> Measurement by_predicate(const Task &task) {
  const int n = items_in<T>(task.size_or(default_size));
  const Column<T> data(n);
  Selection selection{n};
  const LessThan<T> is_small = make_tested(task, selection, data.in);

  const EntryPoint entry = with_scratch("cub::DeviceSelect::If", [&](void *scratch, size_t &bytes) {
    return cub::DeviceSelect::If(scratch, bytes, data.in.data, data.out.data, selection.count.data, n, is_small);
  });
  return measure_select(task, selection, 0, {entry}, data);
}

template <class T> Measurement unique(const Task &task) {
  const int n = items_in<T>(task.size_or(default_size));
  const Column<T> keys(n);
  Selection selection{n};
  draw_kept(task, selection, true);
  make_keys(task, selection, keys.in);

  const EntryPoint entry = with_scratch("cub::DeviceSelect::Unique", [&](void *scratch, size_t &bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, keys.in.data, keys.out.data, selection.count.data, n);
  });
  return measure_select(task, selection, 0, {entry}, keys);
}

template <class K, class V> Measurement unique_by_key(const Task &task) {
  const int n = items_in<K>(task.size_or(default_size));
  const Column<K> keys(n);
  const Column<V> values(n);
  Selection selection{n};
  draw_kept(task, selection, true);
  make_keys(task, selection, keys.in);
  const u32 salt = Salts(task.seed).values;
  draw_from(values.in, uniform_table<V>(salt, -1000, 1000), salt);

  const EntryPoint entry = with_scratch("cub::DeviceSelect::UniqueByKey", [&](void *scratch, size_t &bytes) {
    return cub::DeviceSelect::UniqueByKey(scratch, bytes, keys.in.data, values.in.data, keys.out.data, values.out.data,
                                          selection.count.data, n);
  });
  return measure_select(task, selection, 0, {entry}, keys, values);
}

inline void add(const std::string &subalgo, Meta meta, Measurement (*run)(const Task &)) {
  meta["subalgo"] = subalgo;
  for (const char *probability : {"0.05", "0.25", "0.50", "0.75"}) {
    meta["probability"] = probability;
    benchmarks().push_back({"device_select", meta, run});
  }
}

template <class T, class F> void add_flag() {
  add("flag", {{"data_type", type_name<T>()}, {"flag_type", type_name<F>()}}, by_flag<T, F, false>);
}

template <class T, class... F> void add_predicated_flags() {
  (add("predicated_flag", {{"data_type", type_name<T>()}, {"flag_type", type_name<F>()}}, by_flag<T, F, true>), ...);
}

template <class T> void add_by_itself() {
  add("predicate", {{"data_type", type_name<T>()}}, by_predicate<T>);
  add("unique", {{"data_type", type_name<T>()}}, unique<T>);
}

template <class K, class... V> void add_by_key() {
  (add("unique_by_key", {{"key_type", type_name<K>()}, {"value_type", type_name<V>()}}, unique_by_key<K, V>), ...);
}

} // namespace selects
