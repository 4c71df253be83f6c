// The device_reduce and device_scan rows. Items are whole numbers from 0 to 1000, so their exact sums are known.
#include "device.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include <cmath>

namespace sums {

struct alignas(8) Pair {
  f32 x, y;
  Pair() = default;
  __host__ __device__ Pair(f32 both) : x(both), y(both) {}
  __host__ __device__ Pair operator+(Pair other) const { return other.x += x, other.y += y, other; }
};

template <class T> std::string name_of() { return std::is_same_v<T, Pair> ? "custom<f32,f32>" : type_name<T>(); }

template <class T> __host__ __device__ T item_of(uint64_t units) {
  if constexpr (std::is_same_v<T, half>) return half(units * 0x1p-14f);
  else return T(units);
}

// CUB sums half in half, so its bound is wide.
template <class T> __device__ bool is_sum(T value, uint64_t units) {
  const auto near = [=](double got, double bound) { return fabs(got - units) <= bound * units; };
  if constexpr (std::is_same_v<T, Pair>) return near(value.x, 0x1p-16) && near(value.y, 0x1p-16);
  else if constexpr (std::is_same_v<T, half>) return near(float(value) * 0x1p14, 0x1p-3);
  else if constexpr (std::is_same_v<T, f32>) return near(value, 0x1p-16);
  else return value == T(units);
}

template <class T> struct Input {
  const int n;
  const Buffer<T> items{size_t(n)};
  const Buffer<uint64_t> before{n + size_t{1}}; // the exact sum of the items before each, in units

  void make(uint32_t seed) const {
    const Random values(seed, 0), coins(seed, 1);
    // Nearly all items of half are zero, so that few additions round.
    const float share = std::is_same_v<T, half> ? 256.0f / n : 1;
    const int high = sizeof(T) > 1 ? 1000 : std::is_signed_v<T> ? INT8_MAX : UINT8_MAX;
    uint64_t *units = before.data;
    generate(before, [=] __device__(size_t i) { return coins.bernoulli(i, share) * values.uniform<int>(i, 0, high); });
    generate(items, [=] __device__(size_t i) { return item_of<T>(units[i]); });
    const EntryPoint scan = with_scratch("scan", [&](void *scratch, size_t &bytes) {
      return cub::DeviceScan::ExclusiveSum(scratch, bytes, units, units, n + 1);
    });
    scan.call();
    ok(cudaDeviceSynchronize());
  }

  // Output i must be `initial` and the first `i + shift` items.
  void check(const Buffer<T> &output, size_t shift, uint64_t initial) const {
    const uint64_t *units = before.data;
    const T *out = output.data;
    expect_all(output.length, "wrong sum",
               [=] __device__(size_t i) { return is_sum(out[i], initial + units[i + shift]); });
  }
};

template <class T> Measurement reduce(const Settings &settings) {
  const Input<T> input{items_in<T>(settings.size_or(512 * MiB))};
  const Buffer<T> output(1);
  input.make(settings.seed);
  const size_t n = input.n;
  const EntryPoint entry = with_scratch("cub::DeviceReduce::Sum", [&](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, input.items.data, output.data, input.n);
  });
  return measure({n, n * sizeof(T), {entry}, [&] { output.poison(); }, [&] { input.check(output, n, 0); }}, settings);
}

template <class T, bool exclusive> Measurement scan(const Settings &settings) {
  const Input<T> input{items_in<T>(settings.size_or(128 * MiB))};
  const size_t n = input.n;
  const Buffer<T> output(n);
  input.make(settings.seed);
  const uint64_t initial = exclusive ? 123 : 0;
  const char *name = exclusive ? "cub::DeviceScan::ExclusiveScan" : "cub::DeviceScan::InclusiveSum";
  const EntryPoint entry = with_scratch(name, [&](void *scratch, size_t &bytes) {
    T *in = input.items.data, *out = output.data;
    if constexpr (exclusive)
      return cub::DeviceScan::ExclusiveScan(scratch, bytes, in, out, cuda::std::plus<>{}, item_of<T>(initial), input.n);
    else return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, input.n);
  });
  const auto check = [&] { input.check(output, !exclusive, initial); };
  return measure({n, 2 * n * sizeof(T), {entry}, [&] { output.poison(); }, check}, settings);
}

template <bool exclusive, class... T> void add_scans() {
  const std::string kind = exclusive ? "true" : "false";
  (benchmarks().push_back({"device_scan", {{"exclusive", kind}, {"value_type", name_of<T>()}}, scan<T, exclusive>}),
   ...);
}

template <class... T> bool add_all() {
  (benchmarks().push_back({"device_reduce", {{"key_type", name_of<T>()}}, reduce<T>}), ...);
  add_scans<false, T...>();
  add_scans<true, f32, f64, u8, u32, u128, Pair>();
  return true;
}

[[maybe_unused]] const bool added = add_all<i8, i16, i32, i64, i128, half, f32, f64, u8, u32, u128, Pair>();

} // namespace sums
