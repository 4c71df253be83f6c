// Measures the same rows with exact timestamps and with Dawn's rounded ones, which are a stock Chrome's.
// After a build: node benchmarks/rounding/run.js [queued|packed] [SIZE_IN_BYTES]
import { Executor } from 'primbench';
import { create, globals } from 'webgpu';
import select from '../../dist/plugins/device-select/index.js';

Object.assign(globalThis, globals);
const [stream = 'queued', size = 2 ** 27] = process.argv.slice(2);
const filters = ['data_type: (i32|i64), .*probability: 0.(05|75), .*subalgo: predicate$'];
// Dawn aborts if one of these is collected.
export const gpus = ['disable', 'enable'].map((verb) => create([`${verb}-dawn-features=timestamp_quantization`]));

async function rowsOn(gpu) {
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
  const result = await new Executor(device, { quick: true, stream, size: Number(size), filters }).use(select).run();
  device.destroy();
  return result.specializations;
}

const [exact, rounded] = [await rowsOn(gpus[0]), await rowsOn(gpus[1])];
console.table(
  rounded.map(({ id, time_ns, rounding, elapsed_secs }) => {
    const exactNs = exact.find((row) => row.id === id).time_ns.median;
    return {
      'exact µs': exactNs / 1000,
      'rounded / exact': Number((time_ns.median / exactNs).toFixed(3)),
      'stated error %': rounding?.error_percent,
      secs: elapsed_secs.host,
    };
  }),
);
process.exit();
