// Keys in runs, whose lengths are uniform from 1 to a limit.
#pragma once

#include "selection.cuh"
#include "sums.cuh"

template <class K> struct Runs {
  const int n;
  const Buffer<K> keys{size_t(n)};
  Selection heads{n};
  const Buffer<u32> starts{n + size_t{1}}; // of each run, and then the end of the last

  void make(const Task &task, u32 longest) {
    // Each thread lays out the runs of a stretch, and so cuts its last run short.
    const size_t items = n, stretch = 32 * size_t{std::max(8u, longest)};
    const u32 salt = Salts(task.seed).keep, *rank = heads.ranks.data;
    u32 *start = starts.data; // at first a mark for each item
    starts.set_bytes(0);
    for_each_index((items - 1) / stretch + 1, [=] __device__(size_t own) {
      const size_t first = own * stretch;
      for (size_t at = first; at < first + stretch && at < items; at += 1 + Order{}.draw(at, salt) % longest)
        start[at] = 1;
    });
    heads.decide([=] __device__(size_t i) { return start[i] != 0; });
    for_each_index(items + 1, [=] __device__(size_t i) {
      if (i == items || rank[i + 1] > rank[i]) start[rank[i]] = i;
    });
    make_keys(task, heads, keys);
  }
};
