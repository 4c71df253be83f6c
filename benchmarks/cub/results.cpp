// Names and JSON in the layout of AMD's primbench 4.0.0, which `primbench compare` and `report` read.
#include "benchmark.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <numeric>
#include <set>
#include <sstream>

namespace {

using Members = std::vector<std::pair<std::string, std::string>>; // keys, and values that are JSON already

template <class Strings> std::string join(const Strings &parts, const std::string &separator) {
  std::string text;
  for (const std::string &part : parts) text += (text.empty() ? "" : separator) + part;
  return text;
}

std::string text(const std::string &value) {
  std::ostringstream out;
  out << std::quoted(value);
  return out.str();
}

std::string number(double value) {
  std::ostringstream out;
  out << std::setprecision(12) << value;
  return out.str();
}

std::string object(const Members &members) {
  std::vector<std::string> parts;
  for (const auto &[key, value] : members) parts.push_back(text(key) + ": " + value);
  return "{" + join(parts, ", ") + "}";
}

double sum(const std::vector<double> &values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double gpu_secs(const Measurement &m) { return sum(m.samples_ms) * m.calls_per_batch / 1000; }

double noise_percent(const std::vector<double> &samples) {
  const double mean = sum(samples) / samples.size();
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return 100 * std::sqrt(squares / (samples.size() - 1)) / mean;
}

std::string meta_json(const Benchmark &benchmark) {
  Members members = {{"algo", text(benchmark.algo)}, {"cfg", text("default")}, {"lvl", text("device")}};
  for (const auto &[key, value] : benchmark.meta) {
    const bool is_number = value.find_first_not_of("0123456789") == std::string::npos;
    members.push_back({key, is_number ? value : text(value)});
  }
  std::sort(members.begin(), members.end());
  return object(members);
}

std::string row_json(size_t index, const Row &row) {
  const Measurement &m = row.measurement;
  const double ms = median(m.samples_ms);
  Members trials;
  for (const auto &[name, trial_ms] : m.trial_ms) trials.push_back({name, number(std::round(trial_ms * 1e6))});
  return object({
      {"index", number(index)},
      {"name", text(row.benchmark->name())},
      {"bytes_per_second", number(m.bytes / ms * 1000)},
      {"items_per_second", number(m.items / ms * 1000)},
      {"bytes_per_item", number(m.bytes / m.items)},
      {"items", number(m.items)},
      {"noise_timeout", "false"},
      {"noise_percent", number(noise_percent(m.samples_ms))},
      {"meta", meta_json(*row.benchmark)},
      {"elapsed_secs", object({{"host", number(m.host_secs)}, {"gpu", number(gpu_secs(m))}})},
      {"calls", object({{"kernel_calls_per_batch", number(m.calls_per_batch)},
                        {"ms_per_batch", number(ms * m.calls_per_batch)},
                        {"batches", number(m.samples_ms.size())},
                        {"kernel_calls", number(m.samples_ms.size() * m.calls_per_batch)}})},
      {"verified", "true"}, // a row that fails its check is never written
      {"entry_point", text(m.entry_point)},
      {"trial_ns", object(trials)},
  });
}

std::string general_json(const Machine &machine, const std::vector<Row> &rows) {
  std::set<std::string> algos;
  for (const Row &row : rows) algos.insert(row.benchmark->algo);
  char host[256] = "", date[32];
  gethostname(host, sizeof host - 1);
  const std::time_t now = std::time(nullptr);
  std::strftime(date, sizeof date, "%FT%T+00:00", std::gmtime(&now));
  return object({
      {"algorithm", text(join(algos, "+"))},
      {"specialization_count", number(rows.size())},
      {"library_build_type", text("release")},
      {"gpu",
       object({{"name", text(machine.gpu)}, {"arch", text(machine.arch)}, {"pci_bus_id", text(machine.pci_bus_id)}})},
      {"backend", object({{"name", text("cuda")},
                          {"runtime_version", text(machine.runtime)},
                          {"driver_version", text(machine.driver)},
                          {"compiler", object({{"name", text("nvcc")}, {"version", text(machine.compiler)}})},
                          {"cub_version", text(machine.cub)}})},
      {"host_name", text(host)},
      {"date", text(date)},
  });
}

// A row ends after a fixed time, not at a noise level, and nothing waits for a temperature.
std::string settings_json(const Settings &settings) {
  return object({
      {"size", number(settings.size ? settings.size : 128 * MiB)},
      {"hot", settings.hot ? "true" : "false"},
      {"seed", number(settings.seed)},
      {"json_out", text("-")},
      {"csv_out", text("")},
      {"filter", text("")},
      {"dry", "false"},
      {"min_gpu_ms_per_batch", number(settings.row_ms / 10)},
      {"min_secs", number(settings.row_ms / 1000)},
      {"noise_timeout_secs", number(settings.row_ms / 1000)},
      {"batch_window_size", "10"},
      {"noise_tolerance_percent", "100"},
      {"min_gpu_temp", "0"},
      {"max_gpu_temp", "100"},
      {"max_warming_secs", "60"},
      {"max_cooling_secs", "60"},
      {"output_batches", "false"},
      {"spaces_per_indent", "0"},
      {"stream_blocking_timeout_secs", "1"},
      {"skip_header", "false"},
  });
}

} // namespace

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string to_json(const Machine &machine, const Settings &settings, const std::vector<Row> &rows) {
  std::vector<std::string> lines;
  double host = 0, gpu = 0;
  for (const Row &row : rows) {
    lines.push_back(row_json(lines.size(), row));
    host += row.measurement.host_secs;
    gpu += gpu_secs(row.measurement);
  }
  const std::string elapsed = object({{"host", number(host)}, {"gpu", number(gpu)}});
  return object({
      {"context", object({{"results_version", text("4.0.0")},
                          {"general", general_json(machine, rows)},
                          {"settings", settings_json(settings)},
                          {"custom_settings", object({{"packed", settings.packed ? "true" : "false"}})},
                          {"flags", object({{"sync", "false"}})}})},
      {"specializations", "[\n" + join(lines, ",\n") + "\n]"},
      {"summary", object({{"noise_timeouts", "0"}, {"elapsed_secs", elapsed}})},
  });
}
