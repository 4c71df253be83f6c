import { execa } from 'execa';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { primbench, scratchFolder } from '../support/cli.js';
import { pluginCode, writeFiles } from '../support/plugins.js';

/** A plugin with one row, which runs these statements at each stage. */
const plugin = (name, { load = '', register = '', filter = '', make = '', meta = '', run = '' }) => `
  import { matrix } from 'primbench';
  ${load};
  export default {
    name: '${name}',
    async register(executor) {
      executor.option('knob', 1, '');
      ${register};
      executor.queueEach(matrix({ n: [1] }).filter(() => { ${filter}; return true; }), () => {
        ${make};
        return {
          meta() { ${meta}; return { algo: '${name}' }; },
          async run(state) { ${run}; state.skip('reached'); },
        };
      });
    },
  };`;

const reject = "Promise.reject(new Error('left rejected'))";
const timer = (ms) => `setTimeout(() => { throw new Error('from a timer'); }, ${ms})`;
const never = 'await new Promise(() => {})';

describe('a plugin whose code would end or hang the command', () => {
  const faults = {
    rejects: [{ register: reject }, 'left rejected'],
    timer: [{ register: timer(30) }, 'from a timer'],
    'timer-awaited': [{ register: `await new Promise(() => ${timer(0)})` }, 'from a timer'],
    'timer-at-load': [{ load: timer(0) }, 'from a timer'],
    microtask: [{ register: "queueMicrotask(() => { throw new Error('from a microtask'); })" }, 'from a microtask'],
    stuck: [{ register: never }, 'never ends'],
    'stuck-too': [{ register: never }, 'never ends'],
    exits: [{ register: 'process.exit(0)' }, 'process.exit(0)'],
    'filter-rejects': [{ filter: reject }, 'left rejected'],
    'make-timer': [{ make: timer(0) }, 'from a timer'],
    'meta-rejects': [{ meta: reject }, 'left rejected'],
    'meta-exits': [{ meta: 'process.exit(5)' }, 'process.exit(5)'],
  };
  let run, result;
  beforeAll(async () => {
    const files = Object.entries({ ...faults, sound: [{}] }).map(([name, [code]]) => [
      `${name}.mjs`,
      plugin(name, code),
    ]);
    const cwd = writeFiles(scratchFolder(), Object.fromEntries(files));
    run = await primbench(['run', ...files.map(([path]) => path), '--set', 'meta-rejects.knob=2', '--json'], { cwd });
    result = JSON.parse(run.stdout);
  });

  test('costs only itself, in the worker too', () => {
    expect(result).toMatchObject({ skipped: [{ id: 'sound/', reason: 'reached' }], failed: [] });
    expect(run.exitCode).toBe(1);
    expect(run.stderr).not.toMatch(/^\s+at /m);
  });

  test.each(Object.entries(faults))('is named once, with the cause: %s', (name, [, cause]) => {
    const own = result.context.failed_plugins.filter((failure) => failure.name.replace('.mjs', '') === name);
    expect(own).toEqual([{ name: expect.any(String), reason: expect.stringContaining(cause) }]);
    expect(run.stderr.split(`Error in the plugin ${own[0].name}: `)).toHaveLength(2);
  });
});

test("a timer that throws during another plugin's row fails only the rows of its own", async () => {
  // The file is the signal, so that both processes throw while the first row is waiting.
  const load =
    "import { existsSync, writeFileSync } from 'node:fs'; import { setTimeout as sleep } from 'node:timers/promises'";
  const cwd = writeFiles(scratchFolder(), {
    'a.mjs': plugin('a', {
      load,
      run: "writeFileSync('go', ''); while (!globalThis.thrown || !existsSync('told')) await sleep(5)",
    }),
    'b.mjs': plugin('b', {
      load,
      register: `const poll = setInterval(() => {
        if (!existsSync('go')) return;
        clearInterval(poll);
        if (process.send) globalThis.thrown = true;
        else writeFileSync('told', '');
        throw new Error('much later');
      }, 5).unref()`,
    }),
  });
  const { exitCode, stdout, stderr } = await primbench(['run', 'a.mjs', 'b.mjs', '--json'], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({
    skipped: [{ id: 'a/', reason: 'reached' }],
    failed: [{ id: 'b/', reason: expect.stringMatching(/^much later, at .*b\.mjs:\d+/) }],
  });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Error in the plugin b: much later')]);
});

test("an endless loop and an endless wait are ended, but an error that is no plugin's still ends the process", async () => {
  const script = `
    import { Container } from '${new URL('../../dist/src/host/discovery/contain.js', import.meta.url)}';
    setInterval(() => {}, 1000);
    for (const work of [() => { for (;;); }, () => new Promise(() => {})]) {
      await new Container('slow', 0.2).register(work).catch(({ message }) => console.log(message));
    }
    Promise.reject(new Error('our own'));`;
  const { exitCode, stdout, stderr } = await execa(process.execPath, ['--input-type=module', '-e', script], {
    reject: false,
  });
  expect(stdout).toMatch(/limit of 0\.2 s.*\n.*limit of 0\.2 s/);
  expect(stderr).toContain('Waiting for the plugin "slow"');
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Error: our own')]);
});

test('promises are followed only until the timers of the plugins have ended', async () => {
  // Node gives a promise's continuation its promise as the resource only while a hook follows promises.
  const script = `
    import { executionAsyncResource } from 'node:async_hooks';
    import { setTimeout as sleep } from 'node:timers/promises';
    import { stopFollowingOwners, withOwner } from '${new URL('../../dist/src/host/discovery/stray-errors.js', import.meta.url)}';
    const isFollowed = () => sleep(5).then(() => executionAsyncResource() instanceof Promise);
    const timer = withOwner(() => {}, () => setInterval(() => {}, 1000));
    stopFollowingOwners();
    console.log(await isFollowed());
    clearInterval(timer);
    await sleep(5).then(() => new Promise(setImmediate));
    console.log(await isFollowed());`;
  expect((await execa(process.execPath, ['--input-type=module', '-e', script])).stdout).toBe('true\nfalse');
});

test('WGSL saved as UTF-16 imports as the same text, by import and by require', async () => {
  const text = '// größe\r\nfn f() {}';
  const cwd = writeFiles(scratchFolder(), {
    'a.mjs': `import text from './little.wgsl'; ${pluginCode('a', 'text')}`,
    'b.ts': `import text from './big.wgsl'; ${pluginCode('b', 'text')}`,
    'c.cjs': `const text = require('./big.wgsl');
      module.exports = { name: 'c', register: (executor) => executor.queue({ meta: () => ({ algo: 'c', text }), run() {} }) };`,
  });
  writeFileSync(join(cwd, 'little.wgsl'), Buffer.from(`\ufeff${text}`, 'utf16le'));
  writeFileSync(join(cwd, 'big.wgsl'), Buffer.from(`\ufeff${text}`, 'utf16le').swap16());
  const { stdout, stderr } = await primbench(['list', 'a.mjs', 'b.ts', 'c.cjs', '--json'], { cwd });
  expect([stderr, JSON.parse(stdout).map(({ meta }) => meta.text)]).toEqual(['', [text, text, text]]);
});
