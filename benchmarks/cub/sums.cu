// The device_reduce and device_scan rows.
#include "sums.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace sums {

template <class T> Measurement reduce(const Task &task) {
  const Input<T> input{items_in<T>(task.size_or(512 * MiB))};
  const Buffer<T> output(1);
  input.make(task.seed, input.n);
  const size_t n = input.n;
  const EntryPoint entry = with_scratch("cub::DeviceReduce::Sum", [&](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, input.items.data, output.data, input.n);
  });
  return measure({n, n * sizeof(T), {entry}, [&] { output.poison(); }, [&] { input.check(output, n, 0); }}, task);
}

template <class T, bool exclusive> Measurement scan(const Task &task) {
  const Input<T> input{items_in<T>(task.size_or(128 * MiB))};
  const size_t n = input.n;
  const Buffer<T> output(n);
  input.make(task.seed, input.n);
  const uint64_t initial = exclusive ? initial_units : 0;
  const char *name = exclusive ? "cub::DeviceScan::ExclusiveScan" : "cub::DeviceScan::InclusiveSum";
  const EntryPoint entry = with_scratch(name, [&](void *scratch, size_t &bytes) {
    T *in = input.items.data, *out = output.data;
    if constexpr (exclusive)
      return cub::DeviceScan::ExclusiveScan(scratch, bytes, in, out, cuda::std::plus<>{}, item_of<T>(initial), input.n);
    else return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, input.n);
  });
  const auto check = [&] { input.check(output, !exclusive, initial); };
  return measure({n, 2 * n * sizeof(T), {entry}, [&] { output.poison(); }, check}, task);
}

template <bool exclusive, class... T> void add_scans() {
  const std::string kind = exclusive ? "true" : "false";
  (benchmarks().push_back({"device_scan", {{"exclusive", kind}, {"value_type", type_name<T>()}}, scan<T, exclusive>}),
   ...);
}

template <class... T> bool add_all() {
  (benchmarks().push_back({"device_reduce", {{"key_type", type_name<T>()}}, reduce<T>}), ...);
  add_scans<false, T...>();
  add_scans<true, f32, f64, u8, u32, u128, Pair>();
  return true;
}

[[maybe_unused]] const bool added = add_all<i8, i16, i32, i64, i128, half, f32, f64, u8, u32, u128, Pair>();

} // namespace sums
