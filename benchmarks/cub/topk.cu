// The topk rows of one long row. CUB's result has no order, and may have any of the keys that equal the least.
#include "sort.cuh"

#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#include <thrust/iterator/counting_iterator.h>
#endif

namespace topk {

template <class K> __device__ K key_at(u32 index, u32 salt, int draws, Order order, bool shares_high_bits) {
  K key = sort::item_at<K>(shares_high_bits ? 0 : index, salt, draws, order);
  const u8 low = order.word(index, salt) >> 24;
  if (shares_high_bits) memcpy(static_cast<void *>(&key), &low, 1);
  return key;
}

// The results are different items, and no other item is above the least of them.
template <class K> void check(const Buffer<K> &input, const Buffer<K> &keys, const Buffer<u32> &indices) {
  constexpr u32 none = ~0u;
  const Buffer<u32> places(input.length);
  places.set_bytes(0xFF);
  const K *in = input.data, *out = keys.data;
  const u32 *from = indices.data, n = input.length;
  u32 *place = places.data;
  expect_all(keys.length, "no item",
             [=] __device__(size_t i) { return from[i] < n && sort::same_bits(out[i], in[from[i]]); });
  for_each_index(keys.length, [=] __device__(size_t i) { place[from[i]] = i; });
  expect_all(keys.length, "a repeated item", [=] __device__(size_t i) { return place[from[i]] == i; });
  const std::vector<K> found = keys.read_all();
  const K least = *std::min_element(found.begin(), found.end());
  expect_all(n, "a missing item", [=] __device__(size_t i) { return place[i] != none || !(least < in[i]); });
}

template <class K> EntryPoint max_pairs(const Buffer<K> &input, const Buffer<K> &keys, const Buffer<u32> &indices) {
#if __has_include(<cub/device/device_topk.cuh>)
  return with_scratch("cub::DeviceTopK::MaxPairs", [&](void *scratch, size_t &bytes) {
    namespace execution = cuda::execution;
    const auto loose = execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
    return cub::DeviceTopK::MaxPairs(scratch, bytes, input.data, keys.data, thrust::counting_iterator<u32>(0),
                                     indices.data, int(input.length), int(keys.length), loose);
  });
#else
  throw Skip("DeviceTopK needs CUB 3.2 or later, which CCCL=DIR gives to make");
#endif
}

template <class K> Measurement run(const Task &task) {
  const int n = items_in<K>(task.size_or(128 * MiB));
  const std::string name = task.text("k");
  const auto has = [&](const char *word) { return name.find(word) != std::string::npos; };
  const int k = std::min<double>(n, has("small") ? 10 : has("large") ? (n + 1) / 2 : task.number("k"));
  const Buffer<K> input(n), keys(k);
  const Buffer<u32> indices(k);
  const u32 salt = Salts(task.seed).data;
  const int draws = task.meta.count("entropy") ? draws_for(task) : 1;
  const Order order = order_of(task, n);
  const bool shares_high_bits = has("adversarial");
  generate(input, [=] __device__(size_t i) { return key_at<K>(i, salt, draws, order, shares_high_bits); });

  const auto poison = [&] { keys.poison(), indices.poison(); };
  const size_t bytes = n * sizeof(K) + k * (sizeof(K) + sizeof(u32));
  return measure({size_t(n), bytes, {max_pairs(input, keys, indices)}, poison, [&] { check(input, keys, indices); }},
                 task);
}

template <class... K> void add(const char *k, Meta meta = {}) {
  meta.insert({{"k", k}, {"subalgo", "air_topk"}, {"value_type", "u32"}});
  ((meta["key_type"] = type_name<K>(), benchmarks().push_back({"topk", meta, run<K>})), ...);
}

bool add_all() {
  add<i8, i16, i32, i64, i128, u8, u128, half, f32, f64>("small_natural");
  add<i32, i64, half, f32>("small_adversarial");
  for (const char *k : {"large_natural", "large_adversarial", "50", "500", "4096", "65536"}) add<f32>(k);
  for (const char *k : {"50", "4096"}) add<f32>(k, {{"entropy", "0"}}), add<f32>(k, {{"input_order", "sorted"}});
  return true;
}

[[maybe_unused]] const bool added = add_all();

} // namespace topk
