import { execa } from 'execa';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ts from 'typescript';

const ENTRIES = { primbench: '.', 'primbench/primitives': './primitives' };
const ROW = ['--algo', 'fill', '-a', 'type=i32', '-a', 'elements=64', '-a', 'aligned=yes'];
// Which of these there are depends on the adapter, or on how far a search got.
const VARYING =
  /\.(limits|environment|ranges|params|variants\[\]|interval_percent)\.|gpu_clock|gpu_temp|throttled|discarded/;

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** `.rows[].id: string`, for every leaf. */
function keysOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${path}[]`));
  if (value === null || typeof value !== 'object') return VARYING.test(path) ? [] : [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => keysOf(item, `${path}.${key}`));
}

async function exportsOf(root) {
  const { exports } = readJson(root, 'package.json');
  const lines = Object.keys(exports).map((path) => `path ${path}`);
  for (const [name, path] of Object.entries(ENTRIES)) {
    const script = `for (const [key, value] of Object.entries(await import('${name}'))) console.log(key, typeof value)`;
    const values = await execa({ cwd: root, lines: true })`${process.execPath} --input-type=module --eval ${script}`;
    const file = join(root, exports[path].types);
    const program = ts.createProgram([file], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
    const checker = program.getTypeChecker();
    const declared = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
    lines.push(...[...values.stdout, ...declared.map((each) => `${each.name} declared`)].map((it) => `${name}: ${it}`));
  }
  return lines;
}

function commandsOf(root) {
  return Object.values(readJson(root, 'oclif.manifest.json').commands).flatMap((command) => [
    ...[command.id, ...command.aliases, ...command.hiddenAliases].map((name) => `${name} runs ${command.id}`),
    ...Object.values(command.args).flatMap(({ required }, at) =>
      ['exists', ...(required ? [] : ['is optional'])].map((trait) => `${command.id} argument ${at} ${trait}`),
    ),
    ...Object.values(command.flags).flatMap(({ name, type, char, allowNo, multiple, options = [] }) =>
      [type, char && `-${char}`, allowNo && 'negated', multiple && 'repeated', ...options]
        .filter(Boolean)
        .map((trait) => `${command.id} --${name} ${trait}`),
    ),
  ]);
}

/** The keys that the schemas declare, with those that a run on this adapter does not write. */
function schemaKeysOf(root) {
  const declared = (schema) =>
    Object(schema) === schema
      ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(declared)]
      : [];
  return readdirSync(join(root, 'schemas')).flatMap((file) =>
    declared(readJson(root, 'schemas', file)).map((key) => `${file} ${key}`),
  );
}

async function outputsOf(root, cwd) {
  const text = async (...args) => (await execa(process.execPath, [join(root, 'bin/run.js'), ...args], { cwd })).stdout;
  const json = async (...args) => keysOf(JSON.parse(await text(...args)));
  const lines = await text('run', ...ROW, '--quick', '--output-batches', '--ndjson', '--json-out', 'a.json');
  const columns = (await text('report', 'a.json', '--format', 'csv')).split('\n')[0].split(',');
  const tuning = ['tune', ...ROW, '-p', 'alg=0', '-p', 'tpb=64', '-p', 'ipt=1', '--json'];
  return {
    ids: (await text('list')).split('\n'),
    csv: columns.map((column, at) => `${at} ${column}`),
    result: keysOf(readJson(cwd, 'a.json')),
    ndjson: lines.split('\n').flatMap((line) => keysOf(JSON.parse(line), JSON.parse(line).kind)),
    comparison: await json('compare', 'a.json', 'a.json', '--json'),
    gbench: await json('report', 'a.json', '--format', 'gbench'),
    list: await json('list', ...ROW, '--json'),
    devices: await json('devices', '--json'),
    setup: await json('setup', '--json'),
    tuned: await json(...tuning),
    spaces: await json(...tuning, '--dry'),
  };
}

/** What programs can rely on in a built checkout, as lists of facts. A later one must have all that an earlier has. */
export async function surfaceOf(root) {
  const cwd = await mkdtemp(join(tmpdir(), 'primbench-surface-'));
  try {
    const parts = {
      exports: await exportsOf(root),
      commands: commandsOf(root),
      schemas: schemaKeysOf(root),
      ...(await outputsOf(root, cwd)),
    };
    return Object.fromEntries(Object.entries(parts).map(([part, facts]) => [part, [...new Set(facts)]]));
  } finally {
    await rm(cwd, { recursive: true });
  }
}
