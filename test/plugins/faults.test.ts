import { beforeAll, expect, test } from 'vitest';
import { newUser, pluginCode, writeFiles } from '../support/plugins.js';

const plugin = (name, rest) => `export default { name: '${name}', ${rest} };`;
const row = (algo) => `executor.queue({ meta: () => ({ algo: '${algo}', type: 'u32' }), async run() {} })`;

const brokenPlugins = [
  ['syntax', 'const = ;', /Unexpected token[^]*syntax\.ts:1/],
  ['throws', '\n\nthrow new Error("no luck");', /no luck \(.*throws\.ts:3\)/],
  ['imports', 'import "not-installed";', /Cannot find module 'not-installed'/],
  ['exits', 'process.exit(0); export {};', /called process\.exit\(0\)/],
  ['rejects', `Promise.reject(new Error('forgotten')); ${plugin('rejects', 'register() {}')}`, /forgotten/],
  ['waits', 'await new Promise(() => {}); export {};', /never ends/],
  ['exports', 'export const plugin = {};', /default export is not a plugin/],
  ['registers', plugin('registers', 'register() { throw new Error("bad table"); }'), /bad table/],
  ['twice', plugin('twice', `register(executor) { ${row('twin')}; ${row('twin')}; }`), /twin\/type: u32/],
  ['copies', plugin('copies', `register(executor) { ${row('good')}; }`), /good\/type: u32/],
  ['future', plugin('future', 'apiVersion: 999, register() {}'), /999/],
];

const call = 'state.run((stream) => stream.encoder.clearBuffer(output))';
const misuses = [
  ['no_run', 'state.setItems(1);', /state\.run/],
  ['two_runs', `state.setItems(1); await ${call}; await ${call};`, /once|twice/],
  ['no_await', `state.setItems(1); ${call};`, /await/],
  ['no_items', `await ${call};`, /setItems/],
  [
    'bad_wgsl',
    `state.kernel('\\n\\nfn main() { let x = nowhere; }'); state.setItems(1); await ${call};`,
    /3[^]*let x = nowhere/,
  ],
];

let run;
let result;

beforeAll(async () => {
  const user = newUser();
  const rows = misuses.map(
    ([algo, body]) =>
      `executor.queue({ meta: () => ({ algo: '${algo}' }), async run(state) { const output = state.buffer(4); ${body} } });`,
  );
  const files = {
    'good.ts': pluginCode('good'),
    ...Object.fromEntries(brokenPlugins.map(([name, code]) => [`${name}.ts`, code])),
    'misuse.ts': plugin('misuse', `register(executor) { ${rows.join('\n')} }`),
  };
  writeFiles(user.cwd, files);
  run = await user.run('run', '--quick', '--json', ...Object.keys(files));
  result = JSON.parse(run.stdout);
});

test('a good plugin runs beside broken ones, and the exit code is 1', () => {
  expect(result.specializations.map(({ id }) => id)).toEqual(['good/type: u32']);
  expect(run.exitCode).toBe(1);
});

test.each(brokenPlugins)('the plugin "%s" is named with the cause', (name, _, cause) => {
  expect(result.context.failed_plugins.find((failure) => failure.name.includes(name)).reason).toMatch(cause);
  expect(run.stderr).toContain(name);
});

test.each(misuses)('the row "%s" fails with the fix', (algo, _, fix) => {
  expect(result.failed.find(({ meta }) => meta.algo === algo).reason).toMatch(fix);
});
