// The scoreboard's rows besides the built-in ones. `run`, `ab` and `tune` take it like any plugin:
//   primbench ab benchmarks/scoreboard/index.ts --set inputs=small --stream packed --algo device_scan
import { type Benchmark, definePlugin } from 'primbench';
import { builtIns } from './built-ins.js';
import { smallInputs, untunedInputs, usualInputs } from './inputs.js';

const INPUTS = { usual: usualInputs, small: smallInputs, untuned: untunedInputs };

/** The library picks its tables by the card's name, when it first sees a device. */
function withoutTables(benchmark: Benchmark): Benchmark {
  return {
    ...benchmark,
    run(state) {
      const { vendor, isFallbackAdapter, subgroupMinSize, subgroupMaxSize } = state.device.adapterInfo;
      const value = { vendor, isFallbackAdapter, subgroupMinSize, subgroupMaxSize };
      Object.defineProperty(state.device, 'adapterInfo', { value, configurable: true });
      return benchmark.run(state);
    },
  };
}

export default definePlugin({
  name: 'scoreboard',
  reuseBuffers: true,
  async register(executor) {
    const names = Object.keys(INPUTS).join(', ');
    const inputs = executor.option('inputs', 'usual', `One of ${names}`);
    const hasTables = executor.option('tables', true, 'false hides the card, so that the library takes its defaults');
    if (!Object.hasOwn(INPUTS, inputs)) throw new RangeError(`inputs is one of ${names}, not ${inputs}.`);
    for (const benchmark of INPUTS[inputs as keyof typeof INPUTS](await builtIns())) {
      executor.queue(hasTables ? benchmark : withoutTables(benchmark));
    }
  },
});
