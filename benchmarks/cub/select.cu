// The device_select rows of one element type. The Makefile compiles this file once for each ELEMENT.
#include "selection.cuh"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/transform_iterator.h>

// Every build of this file has a namespace of its own: nvcc names an anonymous one after the file.
#define JOIN(a, b) a##b
#define NAMESPACE_OF(element) JOIN(select_, element)

namespace NAMESPACE_OF(ELEMENT) {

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
  Measurement measure_select(const Settings &settings, const Selection &selection, size_t flag_size,
                             std::vector<EntryPoint> entry_points, const Column<T> &...columns) {
    const size_t items = selection.items, width = (sizeof(T) + ...);
    return measure({items, items * (width + flag_size) + selection.kept * width, std::move(entry_points),
                    [&] { selection.count.poison(), (columns.out.poison(), ...); },
                    [&] { (selection.check(columns.in, columns.out), ...); }},
                   settings);
  }

  template <class T, class F, bool predicated> Measurement by_flag(const Settings &settings, float p) {
    const int n = items_in<T>(settings.size_or(default_size));
    const Column<T> data(n);
    const Buffer<F> flag_buffer(n);
    Selection selection{n};
    T *in = data.in.data, *out = data.out.data;
    F *flags = flag_buffer.data;
    uint32_t *count = selection.count.data;

    const Random values(settings.seed, 0), coins(settings.seed, 1);
    generate(data.in, [=] __device__(size_t i) { return values.full_range<T>(i); });
    generate(flag_buffer, [=] __device__(size_t i) { return F(coins.bernoulli(i, p)); });
    selection.decide([=] __device__(size_t i) { return flags[i] != 0; });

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
    return measure_select(settings, selection, sizeof(F), entry_points, data);
  }

  template <class T> Measurement by_predicate(const Settings &settings, float p) {
    const int n = items_in<T>(settings.size_or(default_size));
    const Column<T> data(n);
    Selection selection{n};
    T *in = data.in.data;
    const T limit = T(127 * p);

    const Random values(settings.seed, 0);
    generate(data.in, [=] __device__(size_t i) { return values.uniform<T>(i, 0, 126); });
    selection.decide([=] __device__(size_t i) { return in[i] < limit; });

    const EntryPoint entry = with_scratch("cub::DeviceSelect::If", [&](void *scratch, size_t &bytes) {
      return cub::DeviceSelect::If(scratch, bytes, in, data.out.data, selection.count.data, n, LessThan<T>{limit});
    });
    return measure_select(settings, selection, 0, {entry}, data);
  }

  // Keys that differ from their predecessor with probability p.
  template <class T> void make_runs(const Buffer<T> &keys, Selection &selection, Random coins, float p) {
    const uint32_t *run = selection.ranks.data; // borrowed until `decide` fills it
    const T *key = keys.data;
    generate(selection.ranks, [=] __device__(size_t i) { return coins.bernoulli(i, p); });
    exclusive_sum_in_place(selection.ranks);
    generate(keys, [=] __device__(size_t i) { return T(static_cast<int>(run[i] % 127)); });
    selection.decide([=] __device__(size_t i) { return i == 0 || key[i] != key[i - 1]; });
  }

  template <class T> Measurement unique(const Settings &settings, float p) {
    const int n = items_in<T>(settings.size_or(default_size));
    const Column<T> keys(n);
    Selection selection{n};
    make_runs(keys.in, selection, Random(settings.seed, 0), p);

    const EntryPoint entry = with_scratch("cub::DeviceSelect::Unique", [&](void *scratch, size_t &bytes) {
      return cub::DeviceSelect::Unique(scratch, bytes, keys.in.data, keys.out.data, selection.count.data, n);
    });
    return measure_select(settings, selection, 0, {entry}, keys);
  }

  template <class K, class V> Measurement unique_by_key(const Settings &settings, float p) {
    const int n = items_in<K>(settings.size_or(default_size));
    const Column<K> keys(n);
    const Column<V> values(n);
    Selection selection{n};
    make_runs(keys.in, selection, Random(settings.seed, 0), p);
    const Random random(settings.seed, 1);
    const int low = sizeof(V) == 1 ? INT8_MIN : -1000, high = sizeof(V) == 1 ? INT8_MAX : 1000;
    generate(values.in, [=] __device__(size_t i) { return random.uniform<V>(i, low, high); });

    const EntryPoint entry = with_scratch("cub::DeviceSelect::UniqueByKey", [&](void *scratch, size_t &bytes) {
      return cub::DeviceSelect::UniqueByKey(scratch, bytes, keys.in.data, values.in.data, keys.out.data,
                                            values.out.data, selection.count.data, n);
    });
    return measure_select(settings, selection, 0, {entry}, keys, values);
  }

  void add(const std::string &subalgo, Meta meta, Measurement (*run)(const Settings &, float)) {
    meta["subalgo"] = subalgo;
    for (const std::string probability : {"0.05", "0.25", "0.50", "0.75"}) {
      meta["probability"] = probability;
      benchmarks().push_back(
          {"device_select", meta, [=](const Settings &settings) { return run(settings, std::stof(probability)); }});
    }
  }

  template <class T, class... Second> bool add_all() {
    const std::string type = type_name<T>();
    add("flag", {{"data_type", type}, {"flag_type", type_name<i8>()}}, by_flag<T, i8, false>);
    add("predicate", {{"data_type", type}}, by_predicate<T>);
    add("unique", {{"data_type", type}}, unique<T>);
    (add("predicated_flag", {{"data_type", type}, {"flag_type", type_name<Second>()}}, by_flag<T, Second, true>), ...);
    (add("unique_by_key", {{"key_type", type}, {"value_type", type_name<Second>()}}, unique_by_key<T, Second>), ...);
    return true;
  }

  [[maybe_unused]] const bool added = add_all<ELEMENT, i8, i16, i32, i64, i128>();

} // namespace )
