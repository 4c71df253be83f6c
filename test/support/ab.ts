import { primbench, scratchFolder } from './cli.js';
import { commitAll, writeFiles } from './plugins.js';

/** Each call moves the worker's clock on by so many minutes, so no verdict depends on the machine. */
export const CLOCK = `
  if (!globalThis.spend) {
    const now = performance.now.bind(performance);
    let spent = 0;
    performance.now = () => now() + spent;
    globalThis.spend = (minutes) => void (spent += minutes * 60_000);
  }`;

/** A row for each key of `rows.ts`, which has its cost or its fault. The cost is multiplied by the shader's. */
const PLUGIN = `
  import { assertEqual, definePlugin } from 'primbench';
  import { rows } from './rows.js';
  import code from './kernel.wgsl';
  ${CLOCK}
  export default definePlugin({
    name: 'costs',
    register(executor) {
      for (const [row, cost] of Object.entries(rows)) executor.queue({
        meta: () => ({ algo: 'cost', row }),
        async run(state) {
          console.error('set-up of ' + row + ' at ' + cost);
          if (cost === 'skip') state.skip('Not today.');
          if (cost === 'crash') process.kill(process.pid, 'SIGKILL');
          const output = state.buffer(cost === 'large' ? 3 * 2 ** 20 : 4);
          const kernel = state.kernel(code);
          const minutes = (Number(cost) || 1) * Number(/COST = (\\d+)/.exec(code)[1]);
          const check = async () => assertEqual(await state.read(output, Uint32Array, 1), [cost === 'wrong' ? 8 : 7]);
          state.setItems(1);
          if (cost !== 'unchecked') state.test(check, { reset: (stream) => stream.fill(output, 0) });
          await state.run((stream) => (spend(minutes), stream.dispatch(kernel, [output], 1)), { sync: true });
        },
      });
    },
  });`;

export const kernel = (cost = 1, value = '7') => `
  const COST = ${cost};
  @group(0) @binding(0) var<storage, read_write> output: u32;
  @compute @workgroup_size(1) fn main() { output = ${value}; }`;

export const rowsFile = (rows) => `export const rows: Record<string, unknown> = ${JSON.stringify(rows)};`;

export const pluginFiles = (rows) => ({ 'index.ts': PLUGIN, 'rows.ts': rowsFile(rows), 'kernel.wgsl': kernel() });

export async function repository(files, folder = scratchFolder()) {
  await commitAll(writeFiles(folder, files));
  return folder;
}

export async function abJson(args, options) {
  const { exitCode, stdout, stderr } = await primbench(['ab', ...args, '--json'], options);
  if (stdout === '') throw new Error(`ab exited with ${exitCode}:\n${stderr}`);
  return { exitCode, stderr, ...JSON.parse(stdout) };
}

export const changes = ({ rows }) =>
  rows.map(({ id, verdict, change_percent }) => `${id} ${verdict} ${Math.round(change_percent) + 0}`);

/** Each of `rows` is a set-up that gives a function, whose value is the cost of a call. They have `COST` from cost.ts. */
export const callsPlugin = (rows, preamble = '', name = 'calls') => `
  import { COST } from './cost.js';
  ${preamble}
  ${CLOCK}
  const always = (cost) => () => cost;
  const rows = { ${rows} };
  export default {
    name: '${name}',
    register(executor) {
      for (const [row, setUp] of Object.entries(rows)) executor.queue({
        meta: () => ({ algo: '${name}', row }),
        async run(state) {
          const cost = await setUp(state);
          state.setItems(1);
          await state.run(() => spend(cost()), { sync: true });
        },
      });
    },
  };`;

/** The ways to a global that every runtime has. */
export const GLOBAL_ROWS = `
    assigned: () => ((globalThis.frame = () => COST), () => globalThis.frame()),
    bare: () => ((self.bareCost = COST), () => bareCost),
    window: () => ((globalThis.window ??= {}), (window.cost ??= COST), () => window.cost),
    loaded: ((globalThis[Symbol.for('cost')] ??= COST), () => () => globalThis[Symbol.for('cost')]),
    device: ({ device }) => ((device.cost ??= COST), () => device.cost),
    prototype: () => ((Array.prototype.cost = COST), () => [].cost),`;

/** An application that starts its loop of frames as it is imported. */
export const laterFiles = (cost) => ({
  'cost.ts': `export const COST = ${cost};`,
  'app.ts': "import { COST } from './cost.js'; requestAnimationFrame(() => COST);",
  'index.ts': callsPlugin(`async later() {
    let frame;
    globalThis.requestAnimationFrame = (callback) => (frame = callback);
    await import('./app.js');
    return () => frame();
  }`),
});
