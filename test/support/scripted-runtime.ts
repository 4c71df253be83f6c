import * as source from '../../src/host/runtimes/connection.js';
import { FULL_DEVICE } from '../../src/protocol/device-request.js';
import { figuresOf } from '../../src/worker/row/figures.js';
import { WorkCounts } from '../../src/worker/row/work-counts.js';

const MACHINE = {
  name: 'Scripted',
  vendor: 'nobody',
  architecture: 'scripted',
  driver: '1.0',
  isSoftware: true,
  pciBusId: '',
  usableMemory: 2 ** 28,
  subgroupSizes: [32, 32],
  features: ['timestamp-query'],
  limits: {
    maxBufferSize: 2 ** 28,
    maxComputeInvocationsPerWorkgroup: 256,
    maxComputeWorkgroupSizeX: 256,
    maxComputeWorkgroupStorageSize: 16_384,
  },
  timer: { kind: 'timestamp', stepNs: 1 },
  reportsThrottling: false,
  host: {
    name: 'bench',
    memoryBytes: 2 ** 33,
    runtime: { name: 'node', version: process.versions.node },
    webgpuVersion: '1.0',
    compiler: 'none',
    device: FULL_DEVICE,
  },
};

const CALLS_PER_BATCH = 8;
const CEILING_SETTINGS = { size: 2 ** 20, batchWindowSize: 5, stream: 'queued', verify: true };

/** The ending of a checked row that writes `size` bytes in `ns`, give or take a thousandth. */
function endingIn(ns, settings) {
  const counts = Object.assign(new WorkCounts(), { items: Math.ceil(settings.size / 4), bytesWritten: settings.size });
  const ms = (ns * CALLS_PER_BATCH) / 1e6;
  const measurement = {
    batches: Array.from({ length: settings.batchWindowSize }, (_, at) => ({
      ms: ms * [1, 1.001, 0.999][at % 3],
      callsNs: [],
    })),
    callsPerBatch: CALLS_PER_BATCH,
    calibrationMs: ms,
    noisePercent: 0.1,
    noiseTimeout: false,
    wallSecs: (ms * settings.batchWindowSize) / 1000,
    discarded: 0,
    hostNs: 1000,
    stream: settings.stream,
    timer: 'timestamp',
    verified: settings.verify,
  };
  return { status: 'measured', resets: true, figures: figuresOf(measurement, counts, settings) };
}

/**
 * A runtime with no process and no GPU, which never calls a benchmark. `script(id, worker, request)` acts out the
 * measuring of a row with one of the worker's methods, or hangs by calling none. `log` gets each start, row and end.
 * The last argument is the module whose classes the code under test knows.
 */
export function scriptedRuntime(
  script = (_, worker) => worker.measured(),
  adapterNames = [],
  { Connection, WorkerLost } = source,
) {
  const log = [];
  const launch = (events) => {
    const reply = (value) => events.message({ type: 'reply', value });
    const workerFor = ({ settings }) => ({
      measured: (needsFreshWorker = false) => reply({ ...endingIn(10_000, settings), needsFreshWorker }),
      takes: (ns, changes = {}) => reply({ ...endingIn(ns, settings), ...changes }),
      skips: (reason) => reply({ status: 'skipped', reason }),
      fails: (reason, cause = 'error') => reply({ status: 'failed', cause, reason }),
      crash: (kind) => events.lost(new WorkerLost('It broke.', kind)),
      fault: (rowId, suspectId) => events.message({ type: 'fault', reason: 'nobody waited', rowId, suspectId }),
    });
    function act({ method, argument }) {
      if (method === 'plan') return reply();
      if (method === 'ceiling') return reply(endingIn(100_000, CEILING_SETTINGS));
      log.push(argument.id);
      script(argument.id, workerFor(argument), argument);
    }
    log.push('start');
    return {
      send: (request) => queueMicrotask(() => act(request)),
      kill: () => log.push('end'),
      ended: Promise.resolve(),
    };
  };
  const start = async () => {
    const machine = { ...MACHINE, name: adapterNames.shift() ?? MACHINE.name };
    return { connection: new Connection(launch, () => {}), machine, restart: start };
  };
  return { log, runtime: { start, adapters: async () => [MACHINE] } };
}
