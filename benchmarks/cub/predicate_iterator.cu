// CUB has no predicate iterator, so each form is written as the transform that gives the same output.
#include "device.cuh"

#include <cub/device/device_transform.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/transform.h>

struct alignas(16) Pair {
  i64 x, y;

  Pair() = default;
  __host__ __device__ Pair(i64 x, i64 y) : x(x), y(y) {}
  __host__ __device__ explicit Pair(int both) : x(both), y(both) {}
  __host__ __device__ Pair operator+(Pair other) const { return {x + other.x, y + other.y}; }
  __host__ __device__ bool operator==(Pair other) const { return x == other.x && y == other.y; }
  __host__ __device__ bool operator<(Pair other) const { return x < other.x || (x == other.x && y < other.y); }
};

template <> std::string type_name<Pair>() { return "custom<i64,i64>"; }

namespace predicate_iterator {

constexpr size_t default_size = 512 * MiB;

enum class Form { transform, read_predicate, write_predicate };

template <class T> struct LessThan {
  T limit;
  __host__ __device__ bool operator()(T value) const { return value < limit; }
};

template <class T> struct AddFive {
  __host__ __device__ T operator()(T value) const { return T(value + T(5)); }
};

template <class T, Form form> struct Choose {
  T limit;
  __host__ __device__ T operator()(T value) const {
    if (form == Form::write_predicate) return value; // WriteIf decides
    return value < limit ? AddFive<T>{}(value) : form == Form::transform ? value : T(0);
  }
};

template <class T> struct WriteIf {
  T *out;
  T limit;
  __host__ __device__ void operator()(ptrdiff_t index, T value) const {
    if (value < limit) out[index] = AddFive<T>{}(value);
  }
};

// The first stages its input in shared memory where the GPU has bulk copies; the second prefetches it.
template <class T, class Out, class Op> std::vector<EntryPoint> transforms(T *in, Out out, int n, Op op) {
  return {{"cub::DeviceTransform::Transform", [=] { ok(cub::DeviceTransform::Transform(in, out, n, op)); }},
          {"cub::DeviceTransform::TransformStableArgumentAddresses",
           [=] { ok(cub::DeviceTransform::TransformStableArgumentAddresses(in, out, n, op)); }}};
}

template <class T, Form form> std::vector<EntryPoint> entry_points(T *in, T *out, int n, T limit) {
  const Choose<T, form> choose{limit};
  if constexpr (form == Form::write_predicate) {
    auto entries = transforms(in, thrust::make_tabulate_output_iterator(WriteIf<T>{out, limit}), n, choose);
    entries.push_back(
        {"thrust::transform_if",
         [=] { thrust::transform_if(thrust::cuda::par_nosync, in, in + n, out, AddFive<T>{}, LessThan<T>{limit}); }});
    return entries;
  } else {
    return transforms(in, out, n, choose);
  }
}

template <class T> __device__ T draw(const Random &random, size_t i) { return random.uniform<T>(i, 0, 99); }
template <> __device__ Pair draw<Pair>(const Random &random, size_t i) {
  return {draw<i64>(random, 2 * i), draw<i64>(random, 2 * i + 1)};
}

template <class T> void expect_output(Form form, const T *in, const T *out, int n, T limit) {
  const T poison = poisoned<T>();
  expect_all(n, "wrong value", [=] __device__(size_t i) {
    if (in[i] < limit) return out[i] == T(in[i] + T(5));
    return out[i] == (form == Form::transform ? in[i] : form == Form::read_predicate ? T(0) : poison);
  });
}

template <class T, Form form> Measurement run(const Settings &settings, int percent) {
  const int n = items_in<T>(settings.size_or(default_size));
  const Buffer<T> in(n), out(n);
  const Random random(settings.seed, 0);
  generate(in, [=] __device__(size_t i) { return draw<T>(random, i); });

  const T limit = T(percent);
  const size_t items = n, written = form == Form::write_predicate ? items * percent / 100 : items; // on average
  return measure({items, (items + written) * sizeof(T), entry_points<T, form>(in.data, out.data, n, limit),
                  [&] { out.poison(); }, [&] { expect_output<T>(form, in.data, out.data, n, limit); }},
                 settings);
}

template <class T, Form form> void add(const std::string &subalgo) {
  for (uint64_t percent = 0; percent <= 100; percent += 25) {
    const Meta meta = {{"key_type", type_name<T>()}, {"percent", percent}, {"subalgo", subalgo}};
    benchmarks().push_back(
        {"predicate_iterator", meta, [=](const Settings &settings) { return run<T, form>(settings, percent); }});
  }
}

template <class... T> bool add_all() {
  (add<T, Form::transform>("transform"), ...);
  (add<T, Form::read_predicate>("read_predicate"), ...);
  (add<T, Form::write_predicate>("write_predicate"), ...);
  return true;
}

[[maybe_unused]] const bool added = add_all<i8, i16, i32, i64, i128, u128, Pair>();

} // namespace predicate_iterator
