// What a benchmark is, and what measuring one gives. No device code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

constexpr size_t MiB = size_t{1} << 20;

struct Settings {
  size_t size = 0; // of the input, in bytes; 0 leaves each algorithm its default
  uint32_t seed = 42;
  double row_ms = 40;
  bool hot = false;
  bool packed = false; // calls run back to back, between one pair of events
};

// The keys and values of a row's id.
using Meta = std::map<std::string, std::string>;

// One row to measure.
struct Task : Settings {
  Meta meta;

  std::string text(const std::string &key) const { return meta.count(key) ? meta.at(key) : ""; }
  double number(const std::string &key) const {
    if (!meta.count(key)) throw std::runtime_error("the id lacks " + key);
    return std::stod(meta.at(key));
  }
  size_t size_or(size_t fallback) const {
    if (meta.count("size")) return number("size");
    return (size ? size : fallback) * (meta.count("size_factor") ? number("size_factor") : 1);
  }
};

// One of the library's ways to do a job. `call` queues the work.
struct EntryPoint {
  std::string name;
  std::function<void()> call;
  bool waits = false; // it reads something back between its kernels, so that calls cannot be queued ahead
};

struct Job {
  size_t items;
  size_t bytes; // that must be read and written
  std::vector<EntryPoint> entry_points;
  std::function<void()> poison; // spoils every output
  std::function<void()> check;  // throws if an output is wrong
};

struct Measurement {
  size_t items;
  size_t bytes;
  std::string entry_point;
  std::map<std::string, double> trial_ms; // per call, of every entry point
  int calls_per_batch;
  std::vector<double> samples_ms; // per call, of each batch
  double host_secs;
};

struct Benchmark {
  std::string algo;
  Meta meta;
  Measurement (*run)(const Task &);

  std::string name() const;
  std::string id() const { return algo + "/" + name(); }
};

// Thrown for a row that this GPU or these settings have no room for.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Row {
  const Benchmark *benchmark;
  Measurement measurement;
};

struct Machine {
  std::string gpu, arch, pci_bus_id, runtime, driver, compiler, cub;
};

// Each translation unit adds its benchmarks here before `main` starts.
std::vector<Benchmark> &benchmarks();

// The row of an id. Its types must be those of some row above, and its other values may be any.
Benchmark benchmark_of(const std::string &id);

Machine open_gpu();
Measurement measure(const Job &job, const Settings &settings);
double median(std::vector<double> values);
std::string to_json(const Machine &machine, const Settings &settings, const std::vector<Row> &rows);
