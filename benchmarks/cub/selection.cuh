// What selects, partitions and the algorithms by key share.
#pragma once

#include "inputs.cuh"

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

// Keeps the share of the items that the row's probability names.
inline void draw_kept(const Task &task, Selection &selection, bool keeps_first) {
  const u32 salt = Salts(task.seed).keep, threshold = std::lround(task.number("probability") * all_draws);
  const Order order = order_of(task, selection.items);
  selection.decide([=] __device__(size_t i) { return (keeps_first && i == 0) || order.draw(i, salt) < threshold; });
}

template <class T, class F>
void make_flagged(const Task &task, Selection &selection, const Buffer<T> &items, const Buffer<F> &flags) {
  const u32 salt = Salts(task.seed).data, *rank = selection.ranks.data;
  draw_kept(task, selection, false);
  draw_from(items, full_range_table<T>(salt), salt);
  generate(flags, [=] __device__(size_t i) { return F(rank[i + 1] - rank[i]); });
}

// As in rocPRIM, a struct's limit has the type of its first field.
template <class T> LessThan<T> make_tested(const Task &task, Selection &selection, const Buffer<T> &items) {
  const u32 salt = Salts(task.seed).keep;
  const LessThan<T> is_small{T(127 * static_cast<float>(task.number("probability")))};
  const T *in = items.data;
  draw_from(items, tested_table(salt, 126, is_small.limit), salt, order_of(task, selection.items));
  selection.decide([=] __device__(size_t i) { return is_small(in[i]); });
  return is_small;
}

// Keys that change at each kept item: runs take even and odd rows in turn.
template <class T> void make_keys(const Task &task, const Selection &selection, const Buffer<T> &keys) {
  const u32 salt = Salts(task.seed).data, *rank = selection.ranks.data;
  fill_from(keys, full_range_table<T>(salt),
            [=] __device__(size_t i) { return (Order{}.row(rank[i + 1], salt) & ~1u) | (rank[i + 1] & 1); });
}
