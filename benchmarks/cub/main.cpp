#include "benchmark.hpp"

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <optional>
#include <regex>

namespace {

const char *const usage = R"(usage: cub-bench [options] > results.json
  --filter RE   only ids that match; repeatable
  --stdin       the ids on standard input, one a line, as `primbench list` prints them
  --list        print the ids and stop; needs no GPU
  --size BYTES  of the input (default: 128 MiB, and 512 MiB for reduce and predicate_iterator)
  --seed N      of the input (default: 42)
  --row-ms MS   how long to measure a row (default: 40)
  --hot         do not flush the cache before each call
  --packed      time calls back to back, with a warm cache
)";

struct Options {
  Settings settings;
  std::vector<std::regex> filters;
  std::optional<std::vector<Benchmark>> given;
  bool list = false;

  bool wants(const std::string &id) const {
    const auto matches = [&](const std::regex &filter) { return std::regex_search(id, filter); };
    return std::all_of(filters.begin(), filters.end(), matches);
  }
};

std::vector<Benchmark> read_rows() {
  std::vector<Benchmark> rows;
  for (std::string line; std::getline(std::cin, line);)
    if (line.find('/') != std::string::npos) rows.push_back(benchmark_of(line.substr(0, line.find('\r'))));
  return rows;
}

Options parse(const std::vector<std::string> &args) {
  Options options;
  for (size_t i = 0; i < args.size(); i++) {
    const std::string &flag = args[i];
    const auto value = [&] {
      if (++i == args.size()) throw std::invalid_argument(flag + " needs a value");
      return args[i];
    };
    const auto whole_number = [&] {
      const std::string digits = value();
      if (!std::regex_match(digits, std::regex("[0-9]{1,15}")))
        throw std::invalid_argument(flag + " takes a whole number");
      return std::stoull(digits);
    };
    if (flag == "--filter") options.filters.emplace_back(value());
    else if (flag == "--stdin") options.given = read_rows();
    else if (flag == "--list") options.list = true;
    else if (flag == "--size") options.settings.size = whole_number();
    else if (flag == "--seed") options.settings.seed = whole_number();
    else if (flag == "--row-ms") options.settings.row_ms = whole_number();
    else if (flag == "--hot") options.settings.hot = true;
    else if (flag == "--packed") options.settings.packed = options.settings.hot = true;
    else throw std::invalid_argument("unknown option " + flag);
  }
  return options;
}

// A row that fails costs that row alone, and makes the exit code 1.
int run(const std::map<std::string, const Benchmark *> &chosen, const Machine &machine, const Settings &settings) {
  std::vector<Row> rows;
  int failures = 0;
  for (const auto &[id, benchmark] : chosen) {
    try {
      rows.push_back({benchmark, benchmark->run({settings, benchmark->meta})});
      std::fprintf(stderr, "%10.1f us  %s\n", 1000 * median(rows.back().measurement.samples_ms), id.c_str());
    } catch (const Skip &skip) {
      std::fprintf(stderr, "      skipped  %s: %s\n", id.c_str(), skip.what());
    } catch (const std::exception &error) {
      std::fprintf(stderr, "       FAILED  %s: %s\n", id.c_str(), error.what());
      failures++;
    }
  }
  std::fprintf(stderr, "CUB %s on %s: %zu rows verified, %zu skipped, %d failed\n", machine.cub.c_str(),
               machine.gpu.c_str(), rows.size(), chosen.size() - rows.size() - failures, failures);
  std::cout << to_json(machine, settings, rows) << std::endl;
  return failures > 0 || !std::cout;
}

} // namespace

int main(int argc, char **argv) {
  Options options;
  std::map<std::string, const Benchmark *> chosen;
  try {
    options = parse({argv + 1, argv + argc});
    for (const Benchmark &benchmark : options.given ? *options.given : benchmarks())
      if (options.wants(benchmark.id())) chosen[benchmark.id()] = &benchmark;
    if (chosen.empty()) throw std::invalid_argument("no row matches; --list prints them all");
  } catch (const std::exception &error) {
    std::cerr << error.what() << "\n" << usage;
    return 2;
  }

  if (options.list) {
    for (const auto &entry : chosen) std::cout << entry.first << "\n";
    return 0;
  }

  Machine machine;
  try {
    machine = open_gpu();
  } catch (const std::exception &error) {
    std::cerr << "no CUDA device: " << error.what() << "\n";
    return 3;
  }
  return run(chosen, machine, options.settings);
}
