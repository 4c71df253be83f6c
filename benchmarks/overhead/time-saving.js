// Loaded into primbench ahead of it. It adds up the time spent in checking, journalling and writing results.
import { ResultWriter } from '../../dist/src/host/run/result-writer.js';

let savingMs = 0;
for (const name of ['start', 'add', 'finish']) {
  const original = ResultWriter.prototype[name];
  ResultWriter.prototype[name] = function (...args) {
    const start = performance.now();
    return original.apply(this, args).finally(() => (savingMs += performance.now() - start));
  };
}
process.on('exit', () => console.error(`saving ${savingMs} of ${performance.now()}`));
