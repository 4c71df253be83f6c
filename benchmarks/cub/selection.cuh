// What selects and partitions share.
#pragma once

#include "device.cuh"

template <class T> struct LessThan {
  T limit;
  __device__ bool operator()(const T &value) const { return value < limit; }
};

// What a select must give: item i is kept if ranks[i + 1] > ranks[i], and then it lands at ranks[i].
struct Selection {
  const int items;
  const Buffer<uint32_t> ranks{items + size_t{1}};
  const Buffer<uint32_t> count{1}; // CUB's answer
  uint32_t kept = 0;

  template <class Keep> void decide(Keep keep) {
    const size_t n = items;
    generate(ranks, [=] __device__(size_t i) { return i < n && keep(i); });
    exclusive_sum_in_place(ranks);
    kept = ranks.read(n);
  }

  template <class T> void check(const Buffer<T> &input, const Buffer<T> &output) const {
    if (count.read(0) != kept) throw std::runtime_error("wrong count");
    const uint32_t *rank = ranks.data;
    const T *in = input.data, *out = output.data;
    const T poison = poisoned<T>();
    const size_t end = kept;
    expect_all(items, "misplaced input",
               [=] __device__(size_t i) { return rank[i + 1] == rank[i] || out[rank[i]] == in[i]; });
    expect_all(items, "write past the count", [=] __device__(size_t i) { return i < end || out[i] == poison; });
  }
};
