#include "device.cuh"

#include <cub/device/device_transform.cuh>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

namespace filling {

template <class T> struct Constant {
  T value;
  __device__ T operator()() const { return value; }
};

template <class T> void expect_filled(const Buffer<T> &buffer, size_t begin, size_t end, T value) {
  const T *data = buffer.data;
  const T poison = poisoned<T>();
  expect_all(buffer.length, "wrong value",
             [=] __device__(size_t i) { return data[i] == (i >= begin && i < end ? value : poison); });
}

template <class T, class Count> std::vector<EntryPoint> entry_points(T *out, Count n, T value) {
  std::vector<EntryPoint> entries = {
      {"cub::DeviceTransform::Transform",
       [=] { ok(cub::DeviceTransform::Transform(cuda::std::tuple<>{}, out, n, Constant<T>{value})); }},
      {"thrust::fill_n", [=] { thrust::fill_n(thrust::cuda::par_nosync, out, n, value); }},
  };
  // Not CUB's, but it is how a CUDA program fills bytes.
  if (sizeof(T) == 1)
    entries.push_back({"cudaMemsetAsync", [=] { ok(cudaMemsetAsync(out, static_cast<int>(value), n)); }});
  return entries;
}

template <class T> Measurement run(const Task &task) {
  const size_t n = task.number("elements"), shift = task.text("aligned") == "no";
  if (task.size && n * sizeof(T) > task.size_or(0)) throw Skip("larger than --size");
  const Buffer<T> buffer(shift + n + 1);
  const T value = 42;
  T *out = buffer.data + shift;
  return measure(
      {n, n * sizeof(T),
       n <= INT32_MAX ? entry_points(out, static_cast<i32>(n), value) : entry_points(out, static_cast<i64>(n), value),
       [&] { buffer.poison(); }, [&] { expect_filled(buffer, shift, shift + n, value); }},
      task);
}

template <class T> bool add() {
  for (const char *aligned : {"yes", "no"}) {
    for (int power = 16; power <= 32; power += 4) {
      const std::string elements = std::to_string(uint64_t{1} << power);
      benchmarks().push_back(
          {"fill", {{"type", type_name<T>()}, {"aligned", aligned}, {"elements", elements}}, run<T>});
    }
  }
  return true;
}

[[maybe_unused]] const bool added = add<i8>() && add<i16>() && add<i32>() && add<i64>();

} // namespace filling
