// What the rows of the sorts and the merge share: random inputs, and outputs that must end up as their stable sort.
#pragma once

#include "sort.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace sort {

// Writes the stable order of the `n` keys from `first` on.
template <class K> void argsort(const Buffer<K> &keys, const Buffer<u32> &order, int first, int n) {
  if (n == 0) return;
  const Buffer<K> sorted(n);
  const Buffer<u32> indices(n);
  generate(indices, [=] __device__(size_t i) { return u32(first + i); });
  with_scratch("argsort", [&](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data + first, sorted.data, indices.data,
                                           order.data + first, n);
  }).call();
}

template <class T> void draw_items(const Buffer<T> &items, u32 salt, int draws, Order order) {
  generate(items, [=] __device__(size_t i) { return item_at<T>(i, salt, draws, order); });
}

struct Less {
  template <class T> __device__ bool operator()(const T &a, const T &b) const { return a < b; }
};

template <class K, class V, bool pairs> struct Columns {
  const Task &task;
  const int n = items_in<K>(task.size_or(128 * MiB));
  const Buffer<K> keys{size_t(n)}, keys_out{size_t(n)};
  const Buffer<V> values{size_t(pairs ? n : 1)}, values_out{values.length};
  const Buffer<u32> order{size_t(n)};

  explicit Columns(const Task &task) : task(task) {
    const Salts salts(task.seed);
    draw_items(keys, salts.data, draws_for(task), order_of(task, n));
    draw_items(values, salts.values, 1, {});
    argsort(keys, order, 0, n);
    expect_stable(keys, order, Buffer<int>(std::vector<int>{0, n}));
  }

  Measurement measure_with(const char *name, std::function<cudaError_t(void *, size_t &)> call) const {
    const auto poison = [&] { keys_out.poison(), values_out.poison(); };
    const auto check_all = [&] {
      check(keys, keys_out, order);
      if (pairs) check(values, values_out, order);
    };
    const size_t bytes = 2 * size_t(n) * (sizeof(K) + pairs * sizeof(V));
    return measure({size_t(n), bytes, {with_scratch(name, call)}, poison, check_all}, task);
  }
};

template <class K, class V, bool pairs> Meta meta_of(const char *entropy) {
  return {{"entropy", entropy}, {"key_type", type_name<K>()}, {"value_type", pairs ? type_name<V>() : "empty"}};
}

} // namespace sort
