// The rows, and their ids.
#include "benchmark.hpp"

#include <regex>

std::vector<Benchmark> &benchmarks() {
  static std::vector<Benchmark> all;
  return all;
}

std::string Benchmark::name() const {
  std::string name;
  for (const auto &[key, value] : meta) name += (name.empty() ? "" : ", ") + key + ": " + value;
  return name;
}

// The part of a row that is fixed when its code is compiled.
static Meta kind_of(const Meta &meta) {
  static const std::regex fixed("subalgo|exclusive|.*type");
  Meta kind;
  for (const auto &entry : meta)
    if (std::regex_match(entry.first, fixed)) kind.insert(entry);
  return kind;
}

Benchmark benchmark_of(const std::string &id) {
  static const std::regex entry("(\\w+): (\\S+?)(, |$)");
  Benchmark row{id.substr(0, id.find('/'))};
  for (std::sregex_iterator at(id.begin(), id.end(), entry), end; at != end; ++at) row.meta[(*at)[1]] = (*at)[2];
  const Meta kind = kind_of(row.meta);
  for (const Benchmark &known : benchmarks())
    if (known.algo == row.algo && kind_of(known.meta) == kind) return row.run = known.run, row;
  row.run = [](const Task &) -> Measurement { throw Skip("it is not built for this algorithm and these types"); };
  return row;
}
