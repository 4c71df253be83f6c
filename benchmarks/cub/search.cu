// The device_binary_search rows. CUB 3.2 has no search, so the peer is Thrust.
#include "inputs.cuh"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

namespace searching {

// To the bit the numbers and keys of plugins/device-binary-search/keys.wgsl.
struct Numbers {
  u32 items, shift, salt, step;

  __device__ u32 item(u32 index) const { return 2 * (index >> shift); }
  __device__ u32 needle(u32 index) const {
    const u32 word = Order{}.word(index, salt);
    return (step ? index * step + word % step : word % (2 * items)) >> shift;
  }
  __device__ u32 bound(u32 index, bool upper) const {
    const u32 before = (needle(index) + 1 + upper) / 2 << shift;
    return before < items ? before : items;
  }
};

template <class T> __device__ T key_of(u32 number) {
  if constexpr (!is_float<T>) return T(number);
  const uint64_t bits = sizeof(T) == 8   ? (uint64_t{0x3ff} << 52) + (uint64_t{number} << 24)
                        : sizeof(T) == 4 ? 0x3f800000 + number
                                         : 0x400 + number;
  T key{};
  memcpy(static_cast<void *>(&key), &bits, sizeof(T) < 8 ? sizeof(T) : 8);
  return key;
}

template <class T, class Out, bool upper> Measurement run(const Task &task) {
  const size_t n = items_in<T>(task.size_or(128 * MiB));
  const size_t m = std::max<size_t>(1, n * size_t(task.number("needles_percent")) / 100);
  const u32 step = task.text("sorted_needles") == "true" ? 2 * n / m : 0;
  Numbers numbers{u32(n), 0, Salts(task.seed).data, step};
  const size_t bits = std::min<size_t>(30, 8 * sizeof(T) - (is_float<T> ? 2 : 1));
  while (size_t{1} << (bits + numbers.shift) < 2 * n) numbers.shift++;

  const Buffer<T> items(n), needles(m);
  const Buffer<Out> output(m + 1);
  generate(items, [=] __device__(size_t i) { return key_of<T>(numbers.item(i)); });
  generate(needles, [=] __device__(size_t i) { return key_of<T>(numbers.needle(i)); });
  Out *out = output.data;
  const auto call = [&] {
    const auto policy = thrust::cuda::par_nosync;
    if constexpr (upper) thrust::upper_bound(policy, items.data, items.data + n, needles.data, needles.data + m, out);
    else thrust::lower_bound(policy, items.data, items.data + n, needles.data, needles.data + m, out);
  };
  const Out poison = poisoned<Out>();
  const auto is_right = [=] __device__(size_t i) { return out[i] == (i < m ? Out(numbers.bound(i, upper)) : poison); };
  return measure({m,
                  m * (sizeof(T) + sizeof(Out)),
                  {{upper ? "thrust::upper_bound" : "thrust::lower_bound", call}},
                  [&] { output.poison(); },
                  [&] { expect_all(m + 1, "wrong bound", is_right); }},
                 task);
}

template <bool upper, class Out, class... T> bool add(const char *percent) {
  for (const char *sorted : {"false", "true"})
    (benchmarks().push_back({"device_binary_search",
                             {{"subalgo", upper ? "upper_bound" : "lower_bound"},
                              {"key_type", type_name<T>()},
                              {"output_type", type_name<Out>()},
                              {"needles_percent", percent},
                              {"sorted_needles", sorted}},
                             run<T, Out, upper>}),
     ...);
  return true;
}

[[maybe_unused]] const bool added = add<false, i32, i8, i16, i32, i64, i128, half, f32, f64, u32>("10") &&
                                    add<false, i32, u32>("1") && add<false, i32, u32>("50") &&
                                    add<true, i32, i32, i64, f32>("10") && add<true, i64, u32>("10");

} // namespace searching
