#include "device.cuh"

#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>

#include <memory>

EntryPoint with_scratch(std::string name, std::function<cudaError_t(void *, size_t &)> call) {
  size_t bytes = 0;
  ok(call(nullptr, bytes));
  const auto scratch = std::make_shared<Buffer<char>>(bytes);
  return {std::move(name), [=]() mutable { ok(call(scratch->data, bytes)); }};
}

template <class Count> void exclusive_sum_in_place(const Buffer<Count> &values) {
  const EntryPoint scan = with_scratch("scan", [&](void *scratch, size_t &bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data, values.data, static_cast<int>(values.length));
  });
  scan.call();
  ok(cudaDeviceSynchronize());
}

static std::string dotted(std::initializer_list<int> parts) {
  std::string text;
  for (const int part : parts) text += (text.empty() ? "" : ".") + std::to_string(part);
  return text;
}

Machine open_gpu() {
  cudaDeviceProp gpu;
  char bus[32];
  int runtime, driver;
  ok(cudaGetDeviceProperties(&gpu, 0));
  ok(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
  ok(cudaRuntimeGetVersion(&runtime));
  ok(cudaDriverGetVersion(&driver));
  return {gpu.name,
          dotted({gpu.major, gpu.minor}),
          bus,
          dotted({runtime / 1000, runtime % 1000 / 10}),
          dotted({driver / 1000, driver % 1000 / 10}),
          dotted({__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__}),
          dotted({CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION})};
}

template void exclusive_sum_in_place(const Buffer<uint32_t> &);
template void exclusive_sum_in_place(const Buffer<uint64_t> &);
