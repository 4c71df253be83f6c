// Random draws, and the tables that they pick from: to the bit those of plugins/support, which a test holds.
#pragma once

#include "device.cuh"

#include <algorithm>
#include <cmath>

constexpr u32 all_draws = 1 << 24, table_rows = 4096;

__host__ __device__ inline u32 scramble(u32 x) {
  x = (x ^ x >> 16) * 0x85ebca6b;
  x = (x ^ x >> 13) * 0xc2b2ae35;
  return x ^ x >> 16;
}

// An entry of primbench's randomU32.
inline u32 random_word(u32 seed, u32 index) { return scramble(scramble(seed) + (index + 1) * 0x9e3779b9); }

struct Salts {
  u32 keep, data, values;
  explicit Salts(u32 seed) : keep(random_word(seed, 0)), data(random_word(seed, 1)), values(random_word(seed, 2)) {}
};

// The items in a row that share a draw, and what each item adds where the draws rise instead.
struct Order {
  u32 cluster = 1, step = 0;

  __device__ u32 word(u32 index, u32 salt) const {
    return step ? index * step : scramble(scramble(index / cluster) ^ salt);
  }
  __device__ u32 draw(u32 index, u32 salt) const { return word(index, salt) >> 8; }
  __device__ u32 row(u32 index, u32 salt) const { return draw(index, salt) / (all_draws / table_rows); }
};

inline Order order_of(const Task &task, u32 items) {
  const std::string name = task.text("input_order");
  return {name == "clustered" ? 1000u : 1u, name == "sorted" ? UINT32_MAX / items : 0};
}

// How many random bits a bit of this entropy is the AND of.
inline int draws_for(const Task &task) {
  return std::map<int, int>{{0, 0}, {100, 1}, {81, 2}, {54, 3}, {34, 4}, {20, 5}}.at(task.number("entropy"));
}

// Random bytes, over which `spread` may put a scalar that it makes from a fraction.
template <class T, class Spread> std::vector<T> table_of(u32 seed, Spread spread) {
  std::vector<u32> words(table_rows * sizeof(T) / 4);
  for (size_t at = 0; at < words.size(); at++) words[at] = random_word(seed, at);
  std::vector<T> table(table_rows);
  std::memcpy(static_cast<void *>(table.data()), words.data(), 4 * words.size());
  for (u32 row = 0; row < table_rows; row++) {
    const double even = (row + 0.5) / table_rows;
    if constexpr (is_struct<T>) spread(table[row].x, even), spread(table[row].y, random_word(seed + 2, row) * 0x1p-32);
    else spread(table[row], even);
  }
  return table;
}

// As far as the type reaches. Integers include `high`.
template <class T> std::vector<T> uniform_table(u32 seed, double low, double high) {
  return table_of<T>(seed, [=](auto &scalar, double fraction) {
    using S = std::decay_t<decltype(scalar)>;
    const double count = std::pow(256.0, sizeof(S)), least = is_unsigned<S> ? 0 : -count / 2;
    const double from = std::max(low, least), to = std::min(high, least + count - 1);
    scalar = S(is_float<S> ? low + fraction * (high - low) : from + std::floor(fraction * (to - from + 1)));
  });
}

// Any integer, and floats from -1000 to 1000. An even row never equals an odd one.
template <class T> std::vector<T> full_range_table(u32 seed) {
  std::vector<T> table = table_of<T>(seed, [](auto &scalar, double fraction) {
    using S = std::decay_t<decltype(scalar)>;
    if (is_float<S>) scalar = S(fraction * 2000 - 1000);
  });
  for (u32 row = 0; row < table_rows; row++) {
    u8 &low = reinterpret_cast<u8 &>(table[row]);
    low = (low & ~1) | (row & 1);
  }
  return table;
}

// Uniform from 0 to `high`, with the rows that are below `limit` first.
template <class T> std::vector<T> tested_table(u32 seed, double high, T limit) {
  const std::vector<T> table = uniform_table<T>(seed, 0, high);
  std::vector<T> ordered(table_rows);
  T *next = ordered.data();
  for (const bool below : {true, false})
    for (const T &row : table)
      if ((row < limit) == below) std::memcpy(static_cast<void *>(next++), &row, sizeof(T));
  return ordered;
}

// Byte by byte, so that padding comes along.
template <class T, class RowOf> struct CopyRow {
  T *out;
  const T *table;
  RowOf row_of;
  __device__ void operator()(size_t i) const { memcpy(static_cast<void *>(out + i), table + row_of(i), sizeof(T)); }
};

template <class T, class RowOf> void fill_from(const Buffer<T> &out, const std::vector<T> &rows, RowOf row_of) {
  const Buffer<T> table(rows);
  for_each_index(out.length, CopyRow<T, RowOf>{out.data, table.data, row_of});
  ok(cudaDeviceSynchronize());
}

template <class T> void draw_from(const Buffer<T> &out, const std::vector<T> &rows, u32 salt, Order order = {}) {
  fill_from(out, rows, [=] __device__(size_t i) { return order.row(i, salt); });
}
