// primbench's method with CUDA events: flush the cache, time one call, and take the median over batches of calls.
#include "device.cuh"

#include <algorithm>
#include <chrono>

namespace {

constexpr int max_calls_per_batch = 32, trial_calls = 5;
// Calls back to back fill a millisecond, as primbench's do, within these numbers.
constexpr int fewest_packed = 20, most_packed = 200;
constexpr size_t min_batches = 10, flush_bytes = 256 * MiB, flush_threads = 256;

__global__ void flush_kernel(uint4 *words) { words[blockIdx.x * flush_threads + threadIdx.x] = make_uint4(0, 0, 0, 0); }

__global__ void hold_kernel(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {}
}

using Clock = std::chrono::steady_clock;

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// What the batches of one entry point have learnt: the calls between two events, and how long each takes to queue.
struct Pace {
  int in_span;
  long long cycles = 25'000;
};

class Timer {
public:
  Timer() {
    ok(cudaEventCreate(&released));
    for (auto &event : starts) ok(cudaEventCreate(&event));
    for (auto &event : stops) ok(cudaEventCreate(&event));
    // An idle GPU needs a moment to raise its clocks.
    for (const auto start = Clock::now(); ms_since(start) < 300; ok(cudaDeviceSynchronize())) flush();
  }

  // The time of each call. A kernel holds the GPU while the batch is queued, so that the GPU never waits for the
  // host between two events. A batch that took longer to queue than the hold lasted is run again.
  // A call that waits for the GPU outlasts any hold. Its flush then covers the launches before its wait.
  std::vector<double> batch(const EntryPoint &entry, int calls, const Settings &settings, Pace &pace) {
    for (; pace.cycles < 100'000'000; pace.cycles *= 2) {
      const int in_span = pace.in_span;
      if (!entry.waits) hold_kernel<<<1, 1>>>(pace.cycles * (calls * in_span + 4));
      ok(cudaEventRecord(released));
      for (int i = 0; i < calls; i++) {
        if (!settings.hot) flush();
        ok(cudaEventRecord(starts[i]));
        for (int call = 0; call < in_span; call++) entry.call();
        ok(cudaEventRecord(stops[i]));
      }
      ok(cudaGetLastError());
      const bool queued_ahead = cudaEventQuery(released) == cudaErrorNotReady;
      cudaGetLastError(); // "not ready" is no error
      ok(cudaDeviceSynchronize());
      if (queued_ahead || entry.waits) return read(calls, in_span);
      // Calls of many launches fill the driver's queue.
      if (in_span > fewest_packed && pace.cycles >= 200'000) pace.in_span /= 2;
    }
    throw std::runtime_error(entry.name + " waits for the GPU, so it cannot be queued ahead");
  }

private:
  void flush() { flush_kernel<<<flushed.length / flush_threads, flush_threads>>>(flushed.data); }

  std::vector<double> read(int calls, int in_span) {
    std::vector<double> times;
    for (int i = 0; i < calls; i++) {
      float ms;
      ok(cudaEventElapsedTime(&ms, starts[i], stops[i]));
      times.push_back(ms / in_span);
    }
    return times;
  }

  Buffer<uint4> flushed{flush_bytes / sizeof(uint4)};
  cudaEvent_t released, starts[max_calls_per_batch], stops[max_calls_per_batch];
};

void verify(const Job &job, const EntryPoint &entry) {
  job.poison();
  entry.call();
  job.check();
}

} // namespace

Measurement measure(const Job &job, const Settings &settings) {
  static Timer timer;
  Measurement result{job.items, job.bytes};
  // The driver queues only about a thousand launches, so a packed batch is one span.
  const int most_spans = settings.packed ? 1 : max_calls_per_batch, trial_spans = std::min(trial_calls, most_spans);

  // A short trial picks the entry point, and the winner is measured afresh: its luck in the trial does not count.
  const EntryPoint *best = nullptr;
  Pace pace{1};
  double wall_ms_per_call = 0;
  for (const EntryPoint &entry : job.entry_points) {
    verify(job, entry); // also loads its kernels and warms it up
    const auto start = Clock::now();
    Pace tried{settings.packed ? fewest_packed : 1};
    const double ms = result.trial_ms[entry.name] = median(timer.batch(entry, trial_spans, settings, tried));
    if (best && ms >= result.trial_ms[best->name]) continue;
    best = &entry;
    pace = tried;
    if (settings.packed) pace.in_span = std::clamp<double>(1 / ms, fewest_packed, most_packed);
    wall_ms_per_call = ms_since(start) / trial_spans;
  }
  result.entry_point = best->name;
  result.calls_per_batch = std::clamp<double>(settings.row_ms / min_batches / wall_ms_per_call, 1, most_spans);

  const auto start = Clock::now();
  while (result.samples_ms.size() < min_batches || ms_since(start) < settings.row_ms) {
    double sum = 0;
    for (const double ms : timer.batch(*best, result.calls_per_batch, settings, pace)) sum += ms;
    result.samples_ms.push_back(sum / result.calls_per_batch);
  }
  result.host_secs = ms_since(start) / 1000;
  if (settings.packed) result.calls_per_batch = pace.in_span;
  verify(job, *best);
  return result;
}
