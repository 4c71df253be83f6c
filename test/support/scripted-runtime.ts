import { dryEnding } from '../../src/measure/ending.js';
import { barePlatform } from '../../src/measure/platform.js';
import { Connection, WorkerLost } from '../../src/runtimes/connection.js';

const MACHINE = { name: 'Scripted', isSoftware: true, usableMemory: 2 ** 28, timer: {}, host: barePlatform.host };

/**
 * A runtime with no process and no GPU. `script(id, worker, request)` acts out the measuring of a row, with the worker's
 * `measured`, `crash` and `fault`. `log` gets each start, row and end.
 */
export function scriptedRuntime(script, adapterNames = []) {
  const log = [];
  const launch = (events) => {
    const reply = (value) => events.message({ type: 'reply', value });
    const worker = {
      measured: (needsFreshWorker = false) => reply({ ...dryEnding({ size: 1, stream: 'queued' }), needsFreshWorker }),
      crash: (kind) => events.lost(new WorkerLost('It broke.', kind)),
      fault: (rowId) => events.message({ type: 'fault', reason: 'nobody waited', rowId }),
    };
    const act = ({ method, argument }) =>
      method === 'plan' ? reply() : (log.push(argument.id), script(argument.id, worker, argument));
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
