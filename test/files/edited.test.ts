import { join } from 'node:path';
import { expect, it } from 'vitest';
import { codeOf } from '../../src/host/run/plugin-code.js';
import { Supervisor } from '../../src/host/runtimes/supervisor.js';
import { makePlan } from '../../src/plan/plan.js';
import { scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';
import { scriptedRuntime } from '../support/scripted-runtime.js';

it('a worker is replaced only while the plugin is as the command found it', async () => {
  const folder = writeFiles(scratchFolder(), { 'p.mjs': 'export default 1;' });
  const register = (executor) => executor.queue({ meta: () => ({ algo: 'a' }), run() {} });
  const plan = {
    ...(await makePlan([{ plugin: { name: 'p', register }, version: '' }], {})),
    sources: [],
    sourcesByName: new Map([['p', { kind: 'file', path: join(folder, 'p.mjs') }]]),
  };
  const { runtime } = scriptedRuntime((_, worker) => worker.crash('crash'));
  const { refuseEdits } = codeOf(plan, runtime);
  const supervisor = await Supervisor.start(plan, { runtime, log: () => {}, beforeRestart: refuseEdits });
  const measure = () => supervisor.measure({ id: 'a/', plugin: 'p' }, { timeout: 60 });
  expect([await measure(), await measure()]).toMatchObject([{ status: 'failed' }, { status: 'failed' }]);
  writeFiles(folder, { 'p.mjs': 'export default 2;' });
  await expect(measure()).rejects.toThrow('The plugin p was edited meanwhile');
});
