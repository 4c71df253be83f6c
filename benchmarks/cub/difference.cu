// The device_adjacent_difference rows.
#include "inputs.cuh"

#include <cub/device/device_adjacent_difference.cuh>

namespace differences {

struct Minus {
  template <class T> __host__ __device__ T operator()(T a, T b) const {
    if constexpr (is_struct<T>) return T(a.x - b.x, a.y - b.y);
    else return a - b;
  }
};

// A whole number from 1 to 100.
__device__ int number_at(size_t index, u32 salt) { return 1 + Order{}.draw(index, salt) / (all_draws / 64) * 100 / 64; }

// The item to spare shows a write past the end.
template <class T> void write_items(const Buffer<T> &items, u32 salt) {
  generate(items, [=] __device__(size_t i) { return T(number_at(i, salt)); });
}

template <class T> void expect_differences(const Buffer<T> &output, u32 salt, bool in_place) {
  const T *out = output.data;
  const T poison = poisoned<T>();
  const size_t n = output.length - 1;
  expect_all(n + 1, "wrong difference", [=] __device__(size_t i) {
    if (i == n) return out[i] == (in_place ? T(number_at(i, salt)) : poison);
    return out[i] == T(number_at(i, salt) - (i ? number_at(i - 1, salt) : 0));
  });
}

template <class T> Measurement run(const Task &task) {
  const int n = items_in<T>(task.size_or(512 * MiB));
  const bool in_place = task.text("inplace") == "true";
  const u32 salt = Salts(task.seed).data;
  const Buffer<T> input(n + 1), other(in_place ? 1 : n + 1);
  write_items(input, salt);
  const std::string name = in_place ? "SubtractLeft" : "SubtractLeftCopy";
  const EntryPoint entry = with_scratch("cub::DeviceAdjacentDifference::" + name, [&](void *scratch, size_t &bytes) {
    using cub::DeviceAdjacentDifference;
    return in_place ? DeviceAdjacentDifference::SubtractLeft(scratch, bytes, input.data, n, Minus{})
                    : DeviceAdjacentDifference::SubtractLeftCopy(scratch, bytes, input.data, other.data, n, Minus{});
  });
  return measure({size_t(n),
                  2 * sizeof(T) * n,
                  {entry},
                  [&] { in_place ? write_items(input, salt) : other.poison(); },
                  [&] { expect_differences(in_place ? input : other, salt, in_place); }},
                 task);
}

template <class... T> bool add() {
  for (const char *in_place : {"false", "true"})
    (benchmarks().push_back({"device_adjacent_difference",
                             {{"left", "true"}, {"inplace", in_place}, {"value_type", type_name<T>()}},
                             run<T>}),
     ...);
  return true;
}

[[maybe_unused]] const bool added = add<i8, i16, i32, i64, i128, half, f32, f64, u8, u32, u128, Pair>();

} // namespace differences
