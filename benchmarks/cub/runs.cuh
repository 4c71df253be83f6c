// Keys in runs, whose lengths are uniform from 1 to a limit.
#pragma once

#include "sums.cuh"

// The run that has an item. `starts` rise, and have more entries than there are items.
__device__ inline size_t run_of(const uint64_t *starts, size_t item) {
  size_t run = 0;
  for (size_t end = item + 1; end - run > 1;) {
    const size_t middle = (run + end) / 2;
    (starts[middle] <= item ? run : end) = middle;
  }
  return run;
}

template <class K> __device__ K key_of(size_t run) { return K(static_cast<int>(run % 127)); }

template <class K> struct Runs {
  const int n;
  const Buffer<K> keys{size_t(n)};
  const Buffer<uint64_t> starts{n + size_t{1}};
  size_t count = 0;

  void make(uint32_t seed, int longest) {
    const Random lengths(seed, 2);
    const uint64_t *start = starts.data;
    const size_t last = n - 1;
    generate(starts, [=] __device__(size_t run) { return lengths.uniform<int>(run, 1, longest); });
    exclusive_sum_in_place(starts);
    generate(keys, [=] __device__(size_t i) { return key_of<K>(run_of(start, i)); });
    const Buffer<size_t> runs(1);
    generate(runs, [=] __device__(size_t) { return run_of(start, last) + 1; });
    count = runs.read(0);
  }
};
