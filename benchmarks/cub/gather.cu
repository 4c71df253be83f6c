// The device_gather and device_scatter rows.
#include "inputs.cuh"

#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>

namespace gathering {

// A permutation in which blocks change places: to the bit that of plugins/support/shuffle.wgsl.
struct Shuffle {
  u32 blocks, length, salt, bits = 1;

  Shuffle(const std::string &order, u32 items, u32 salt) : length(order == "clustered" ? 1000 : 1), salt(salt) {
    blocks = order == "sorted" ? 0 : items / length;
    while ((uint64_t{1} << bits) < blocks) bits++;
  }

  __device__ u32 operator()(u32 index) const {
    u32 block = index / length;
    if (block >= blocks) return index;
    do {
      for (int round = 0; round < 3; round++) {
        block = (block + salt) * 0x9e3779b1 & UINT32_MAX >> (32 - bits);
        block ^= block >> (bits + 1) / 2;
      }
    } while (block >= blocks);
    return block * length + index % length;
  }
};

// The table's row for each item, of the plain pattern or of the shuffled one.
struct RowOf {
  Shuffle shuffle;
  bool is_shuffled;
  u32 salt;
  __device__ u32 operator()(size_t i) const { return Order{}.row(is_shuffled ? shuffle(i) : i, salt); }
};

template <class T> void expect_rows(const Buffer<T> &output, const Buffer<T> &table, RowOf row_of) {
  const T *out = output.data, *rows = table.data;
  const size_t n = output.length - 1;
  const T poison = poisoned<T>();
  expect_all(n + 1, "wrong item", [=] __device__(size_t i) { return out[i] == (i < n ? rows[row_of(i)] : poison); });
}

template <class T, class Index, bool gathers> Measurement run(const Task &task) {
  const size_t n = items_in<T>(task.size_or(128 * MiB));
  const Salts salts(task.seed);
  const Shuffle shuffle(task.text("input_order"), n, salts.keep);
  const std::vector<T> rows = full_range_table<T>(task.seed);
  const Buffer<T> table(rows), input(n), output(n + 1);
  const Buffer<Index> indices(n);
  fill_from(input, rows, RowOf{shuffle, !gathers, salts.data});
  generate(indices, shuffle);
  const auto call = [&] {
    const auto policy = thrust::cuda::par_nosync;
    if constexpr (gathers) thrust::gather(policy, indices.data, indices.data + n, input.data, output.data);
    else thrust::scatter(policy, input.data, input.data + n, indices.data, output.data);
  };
  return measure({n,
                  n * (2 * sizeof(T) + sizeof(Index)),
                  {{gathers ? "thrust::gather" : "thrust::scatter", call}},
                  [&] { output.poison(); },
                  [&] { expect_rows(output, table, {shuffle, gathers, salts.data}); }},
                 task);
}

template <class T, class Index> bool add(const std::string &order = "") {
  Meta meta{{"data_type", type_name<T>()}, {"index_type", type_name<Index>()}};
  if (!order.empty()) meta["input_order"] = order;
  benchmarks().push_back({"device_gather", meta, run<T, Index, true>});
  benchmarks().push_back({"device_scatter", meta, run<T, Index, false>});
  return true;
}

template <class... T> bool add_orders() {
  for (const char *order : {"", "clustered", "sorted"}) (add<T, u32>(order), ...);
  return true;
}

[[maybe_unused]] const bool added = add_orders<i8, i16, i32, i64, i128>() && add<i32, i64>();

} // namespace gathering
