// What `runCalls` bundles and starts, in Node or Deno. It prints a line of JSON for the adapter, and one for each call.
import { writeSync } from 'node:fs';
import { SILENT_TILES } from '../../../primitives/src/launch/options.js';
import { BEST_KERNELS_ONLY } from '../../../primitives/src/support/best-kernels.js';
import { traitsOf } from '../../../primitives/src/tuning/traits.js';
import { CASES, mistakeIn } from '../../../primitives/test/support/checked-calls.js';
import { withEmulatedLanes } from '../../../primitives/test/support/emulated-lanes.js';
import { compileCall } from '../../../primitives/test/support/kernels.js';

const { lengths, only = '', dawnFlags = [], isPlain, lanes, silentTiles } = JSON.parse(process.argv[2]);
// Node's own streams would make the pipes non-blocking, and much of what a driver prints would be lost.
const print = (line) => writeSync(1, `${JSON.stringify(line)}\n`);

// Dawn aborts the process if this is garbage-collected.
globalThis.gpu = globalThis.Deno ? navigator.gpu : (await import('webgpu')).create(dawnFlags);
const adapter = await globalThis.gpu.requestAdapter();
const requiredLimits = {};
for (const name in adapter.limits)
  if (/^max(Compute|Immediate)/.test(name)) requiredLimits[name] = adapter.limits[name];
const requiredFeatures = [...adapter.features].filter((name) => /^subgroups?(-size-control)?$/.test(name));
const device = await adapter.requestDevice(isPlain ? {} : { requiredFeatures, requiredLimits });
if (lanes) withEmulatedLanes(device, lanes);
// To compile is to compile the stand-ins too.
if (lengths) device[BEST_KERNELS_ONLY] = true;
const { description, subgroupMaxSize } = device.adapterInfo;
print({ description, subgroupMaxSize, ...traitsOf(device) });

async function mistakeOf(name, type) {
  if (!lengths) return compileCall(device, name, type);
  for (const length of lengths) {
    const mistake = await mistakeIn(device, name, type, length, { [SILENT_TILES]: silentTiles });
    if (mistake) return `Of ${length} items: ${mistake}`;
  }
}

for (const [label, name, type] of CASES.filter(([label]) => RegExp(only).test(label))) {
  print({ label, mistake: await mistakeOf(name, type).catch(String) });
}
process.exit(0);
