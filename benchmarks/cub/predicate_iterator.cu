// CUB has no predicate iterator, so each form is written as the transform that gives the same output.
#include "inputs.cuh"

#include <cub/device/device_transform.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/transform.h>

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

template <class T> void expect_output(Form form, const T *in, const T *out, int n, T limit) {
  const T poison = poisoned<T>();
  expect_all(n, "wrong value", [=] __device__(size_t i) {
    if (in[i] < limit) return out[i] == T(in[i] + T(5));
    return out[i] == (form == Form::transform ? in[i] : form == Form::read_predicate ? T(0) : poison);
  });
}

template <class T, Form form> Measurement run(const Task &task) {
  const int n = items_in<T>(task.size_or(default_size));
  const Buffer<T> in(n), out(n);
  const int percent = task.number("percent");
  const T limit = T(percent);
  const u32 salt = Salts(task.seed).data;
  draw_from(in, tested_table(salt, 99, limit), salt, order_of(task, n));

  const size_t items = n, written = form == Form::write_predicate ? items * percent / 100 : items; // on average
  return measure({items, (items + written) * sizeof(T), entry_points<T, form>(in.data, out.data, n, limit),
                  [&] { out.poison(); }, [&] { expect_output<T>(form, in.data, out.data, n, limit); }},
                 task);
}

template <class T, Form form> void add(const std::string &subalgo) {
  for (const char *percent : {"0", "25", "50", "75", "100"}) {
    const Meta meta = {{"key_type", type_name<T>()}, {"percent", percent}, {"subalgo", subalgo}};
    benchmarks().push_back({"predicate_iterator", meta, run<T, form>});
  }
}

template <class... T> bool add_all() {
  (add<T, Form::transform>("transform"), ...);
  (add<T, Form::read_predicate>("read_predicate"), ...);
  (add<T, Form::write_predicate>("write_predicate"), ...);
  return true;
}

[[maybe_unused]] const bool added = add_all<i8, i16, i32, i64, i128, u128, Custom<i64, i64>>();

} // namespace predicate_iterator
