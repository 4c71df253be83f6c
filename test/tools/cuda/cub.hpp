// CUB's and Thrust's entry points as plain loops, which note what they were given.
#pragma once

#include "runtime.hpp"

#include <cstdint>
#include <functional>
#include <numeric>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#define CUB_MAJOR_VERSION 0
#define CUB_MINOR_VERSION 0
#define CUB_SUBMINOR_VERSION 0

// The first call of an entry point only asks how much scratch memory it needs.
#define ENTRY(name, ...) static cudaError_t name(void *scratch, size_t &bytes, __VA_ARGS__)
#define UNLESS_ASKING                                                                                                  \
  if (!scratch) return bytes = 1, cudaSuccess

inline std::set<std::string> notes;

template <class T, class F> struct Mapped {
  T *base;
  F map;
  auto operator[](size_t i) const { return map(base[i]); }
};

template <class F> struct Tabulated {
  F take;
  size_t at = 0;
  Tabulated operator[](size_t i) const { return {take, i}; }
  template <class T> void operator=(T value) const { take(at, value); }
};

// The FNV-1a hash of an input's bytes.
template <class T> void note(const T *items, size_t n) {
  uint32_t hash = 0x811c9dc5;
  for (size_t at = 0; at < n * sizeof(T); at++)
    hash = (hash ^ reinterpret_cast<const uint8_t *>(items)[at]) * 0x01000193;
  notes.insert(std::to_string(hash));
}
template <class T, class F> void note(Mapped<T, F> items, size_t n) { note(items.base, n); }

template <class T, class Keep> uint32_t compact(const T *in, T *out, int n, Keep keep, bool partitions = false) {
  uint32_t kept = 0;
  for (int i = 0; i < n; i++) {
    if (keep(i)) out[kept++] = in[i];
    else if (partitions) out[n - 1 - (i - kept)] = in[i];
  }
  return note(in, n), kept;
}

template <class K> auto heads_of(const K *keys) {
  return [=](int i) { return !keys ? i == 0 : i == 0 || !(keys[i] == keys[i - 1]); };
}

template <class K, class T> cudaError_t scan(const K *keys, const T *in, T *out, int n, T initial, bool exclusive) {
  if (keys) note(keys, n);
  note(in, n);
  T sum{};
  for (int i = 0; i < n; i++) {
    const T before = heads_of(keys)(i) ? initial : sum;
    sum = before + in[i];
    out[i] = exclusive ? before : sum;
  }
  return cudaSuccess;
}

template <class K, class V, class At> uint32_t total_runs(const K *keys, K *firsts, V *totals, int n, At value_at) {
  for (int i = 0, run = -1; i < n; i++) {
    if (heads_of(keys)(i)) totals[++run] = V{};
    totals[run] = totals[run] + value_at(i);
  }
  return compact(keys, firsts, n, heads_of(keys));
}

namespace cuda::std {
using ::std::plus, ::std::tuple;
}

namespace cuda::execution {
enum class determinism { not_guaranteed };
enum class output_ordering { unsorted };
inline int require(determinism, output_ordering) { return 0; }
} // namespace cuda::execution

namespace thrust {
namespace cuda {
constexpr int par_nosync = 0;
}
template <class T, class F> Mapped<T, F> make_transform_iterator(T *base, F map) { return {base, map}; }
template <class T> T counting_iterator(T start) { return start; }
template <class F> Tabulated<F> make_tabulate_output_iterator(F take) { return {take}; }
template <class T> void fill_n(int, T *out, size_t n, T value) { std::fill_n(out, n, value); }
template <class T, class F, class P> void transform_if(int, T *first, T *last, T *out, F map, P test) {
  for (; first != last; first++, out++)
    if (test(*first)) *out = map(*first);
}
template <class I, class T> void gather(int, I *first, I *last, T *in, T *out) {
  note(first, last - first), note(in, last - first);
  std::transform(first, last, out, [=](I index) { return in[index]; });
}
template <class T, class I> void scatter(int, T *first, T *last, I *indices, T *out) {
  note(first, last - first), note(indices, last - first);
  for (; first != last; first++) out[*indices++] = *first;
}
template <class T, class Out> void lower_bound(int, T *first, T *last, T *needles, T *end, Out *out) {
  note(first, last - first), note(needles, end - needles);
  std::transform(needles, end, out, [=](T needle) { return std::lower_bound(first, last, needle) - first; });
}
template <class T, class Out> void upper_bound(int, T *first, T *last, T *needles, T *end, Out *out) {
  note(first, last - first), note(needles, end - needles);
  std::transform(needles, end, out, [=](T needle) { return std::upper_bound(first, last, needle) - first; });
}
} // namespace thrust

namespace cub {

struct DeviceFor {
  template <class F> static cudaError_t Bulk(size_t n, F visit) {
    for (size_t i = 0; i < n; i++) visit(i);
    return cudaSuccess;
  }
};

struct DeviceTransform {
  template <class T, class F> static cudaError_t Transform(std::tuple<>, T *out, size_t n, F make) {
    return std::generate_n(out, n, make), cudaSuccess;
  }
  template <class T, class Out, class F> static cudaError_t Transform(T *in, Out out, int n, F map) {
    return note(in, n), DeviceFor::Bulk(n, [=](size_t i) { out[i] = map(in[i]); });
  }
  template <class... A> static cudaError_t TransformStableArgumentAddresses(A... all) { return Transform(all...); }
};

template <bool partitions> struct Selecting {
  template <class T, class F, class P> ENTRY(FlaggedIf, T *in, F flags, T *out, uint32_t *count, int n, P test) {
    UNLESS_ASKING;
    return note(flags, n),
           *count = compact(
               in, out, n, [=](int i) { return test(flags[i]); }, partitions),
           cudaSuccess;
  }
  template <class T, class F> ENTRY(Flagged, T *in, F flags, T *out, uint32_t *count, int n) {
    return FlaggedIf(scratch, bytes, in, flags, out, count, n, [](bool flag) { return flag; });
  }
  template <class T, class P> ENTRY(If, T *in, T *out, uint32_t *count, int n, P test) {
    UNLESS_ASKING;
    FlaggedIf(scratch, bytes, in, in, out, count, n, test);
    if (!partitions) notes.insert("writes:" + std::to_string(*count));
    return cudaSuccess;
  }
  template <class K> ENTRY(Unique, K *in, K *out, uint32_t *count, int n) {
    UNLESS_ASKING;
    return *count = compact(in, out, n, heads_of(in)), cudaSuccess;
  }
  template <class K, class V> ENTRY(UniqueByKey, K *keys, V *in, K *firsts, V *out, uint32_t *count, int n) {
    UNLESS_ASKING;
    return compact(in, out, n, heads_of(keys)), Unique(scratch, bytes, keys, firsts, count, n);
  }
};
using DeviceSelect = Selecting<false>;
using DevicePartition = Selecting<true>;

struct DeviceScan {
  template <class K, class T> ENTRY(InclusiveSumByKey, K *keys, T *in, T *out, int n) {
    UNLESS_ASKING;
    return scan(keys, in, out, n, T{}, false);
  }
  template <class K, class T> ENTRY(ExclusiveScanByKey, K *keys, T *in, T *out, std::plus<>, T initial, int n) {
    UNLESS_ASKING;
    return scan(keys, in, out, n, initial, true);
  }
  template <class T> ENTRY(InclusiveSum, T *in, T *out, int n) {
    return InclusiveSumByKey<int>(scratch, bytes, nullptr, in, out, n);
  }
  template <class T> ENTRY(ExclusiveScan, T *in, T *out, std::plus<>, T initial, int n) {
    return ExclusiveScanByKey<int>(scratch, bytes, nullptr, in, out, {}, initial, n);
  }
  template <class T> ENTRY(ExclusiveSum, T *in, T *out, int n) {
    return ExclusiveScan(scratch, bytes, in, out, {}, T{}, n);
  }
};

struct DeviceAdjacentDifference {
  template <class T, class F> ENTRY(SubtractLeftCopy, T *in, T *out, int n, F minus) {
    UNLESS_ASKING;
    // Both sides have an item to spare.
    return note(in, n + 1), std::adjacent_difference(in, in + n, out, minus), cudaSuccess;
  }
  template <class T, class F> ENTRY(SubtractLeft, T *items, int n, F minus) {
    return SubtractLeftCopy(scratch, bytes, items, items, n, minus);
  }
};

struct DeviceReduce {
  template <class T> ENTRY(Sum, T *in, T *out, int n) {
    UNLESS_ASKING;
    return note(in, n), *out = std::accumulate(in, in + n, T{}), cudaSuccess;
  }
  template <class K, class V>
  ENTRY(ReduceByKey, K *keys, K *firsts, V *in, V *out, uint32_t *count, std::plus<>, int n) {
    UNLESS_ASKING;
    return note(in, n), *count = total_runs(keys, firsts, out, n, [=](int i) { return in[i]; }), cudaSuccess;
  }
};

struct DeviceRunLengthEncode {
  template <class K> ENTRY(Encode, K *keys, K *firsts, uint32_t *lengths, uint32_t *count, int n) {
    UNLESS_ASKING;
    return *count = total_runs(keys, firsts, lengths, n, [](int) { return 1u; }), cudaSuccess;
  }
};

struct DeviceSegmentedReduce {
  template <class T> ENTRY(Sum, T *in, T *out, int n, int *starts, int *ends) {
    UNLESS_ASKING;
    note(in, ends[n - 1]), note(starts, n + 1);
    return DeviceFor::Bulk(n, [=](size_t i) { out[i] = std::accumulate(in + starts[i], in + ends[i], T{}); });
  }
};

struct DeviceHistogram {
  template <class In, class L> ENTRY(HistogramEven, In in, uint32_t *counts, int levels, L lower, L upper, int n) {
    std::vector<double> edges(levels);
    // A half's upper edge is rounded, as in CUB.
    for (int at = 0; at < levels; at++) edges[at] = lower + (double(upper) - lower) * at / (levels - 1);
    return HistogramRange(scratch, bytes, in, counts, levels, edges.data(), n);
  }
  template <class In, class L> ENTRY(HistogramRange, In in, uint32_t *counts, int levels, L *edges, int n) {
    UNLESS_ASKING;
    note(in, n), std::fill_n(counts, levels - 1, 0);
    return DeviceFor::Bulk(n, [=](size_t i) {
      const int above = std::upper_bound(edges, edges + levels, double(in[i])) - edges;
      if (above > 0 && above < levels) counts[above - 1]++;
    });
  }
};

struct DeviceRadixSort {
  template <class K, class V> ENTRY(SortPairs, K *keys, K *sorted, V *in, V *out, int n) {
    UNLESS_ASKING;
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [=](int a, int b) { return keys[a] < keys[b]; });
    note(keys, n), note(in, n);
    return DeviceFor::Bulk(n, [&](size_t i) { sorted[i] = keys[order[i]], out[i] = in[order[i]]; });
  }
  template <class K> ENTRY(SortKeys, K *keys, K *sorted, int n) {
    return SortPairs(scratch, bytes, keys, sorted, keys, sorted, n);
  }
};

struct DeviceSegmentedRadixSort {
  template <class K, class V>
  ENTRY(SortPairs, K *keys, K *sorted, V *in, V *out, int n, int segments, int *starts, int *ends) {
    UNLESS_ASKING;
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    for (int i = 0; i < segments; i++)
      std::stable_sort(order.data() + starts[i], order.data() + ends[i], [=](int a, int b) { return keys[a] < keys[b]; });
    note(keys, n), note(in, n), note(starts, segments + 1);
    return DeviceFor::Bulk(n, [&](size_t i) { sorted[i] = keys[order[i]], out[i] = in[order[i]]; });
  }
  template <class K, class... A> ENTRY(SortKeys, K *keys, K *sorted, A... rest) {
    return SortPairs(scratch, bytes, keys, sorted, keys, sorted, rest...);
  }
};

struct DeviceSegmentedSort : DeviceSegmentedRadixSort {
  template <class... A> ENTRY(StableSortPairs, A... all) { return SortPairs(scratch, bytes, all...); }
  template <class... A> ENTRY(StableSortKeys, A... all) { return SortKeys(scratch, bytes, all...); }
};

struct DeviceMergeSort {
  template <class K, class V, class Less> ENTRY(SortPairsCopy, K *keys, V *in, K *sorted, V *out, int n, Less) {
    return DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted, in, out, n);
  }
  template <class K, class Less> ENTRY(SortKeysCopy, K *keys, K *sorted, int n, Less) {
    return DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n);
  }
};

// B follows A in one buffer.
struct DeviceMerge {
  template <class K, class V> ENTRY(MergePairs, K *a, V *in, int in_a, K *, V *, int in_b, K *merged, V *out) {
    return DeviceRadixSort::SortPairs(scratch, bytes, a, merged, in, out, in_a + in_b);
  }
  template <class K> ENTRY(MergeKeys, K *a, int in_a, K *, int in_b, K *merged) {
    return DeviceRadixSort::SortKeys(scratch, bytes, a, merged, in_a + in_b);
  }
};

struct DeviceTopK {
  template <class K> ENTRY(MaxPairs, K *keys, K *best, uint32_t first, uint32_t *indices, int n, int k, int) {
    UNLESS_ASKING;
    std::vector<uint32_t> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::nth_element(order.begin(), order.begin() + k, order.end(), [=](int a, int b) { return keys[b] < keys[a]; });
    return note(keys, n), DeviceFor::Bulk(k, [&](size_t i) { best[i] = keys[order[i]], indices[i] = first + order[i]; });
  }
};

} // namespace cub
