import type { Benchmark } from '../api/benchmark.js';
import { isUnnamed, matrix, UNNAMED } from '../api/matrix.js';
import type { Plugin, Registry } from '../api/plugin.js';
import type { State } from '../api/state.js';
import { messageOf } from '../base/errors.js';
import { MiB } from '../base/units.js';
import { withOwnParams } from '../protocol/own-params.js';
import { type Replayer, replayers } from '../protocol/recording.js';
import type { ShaderFile } from '../protocol/shader-file.js';
import { withoutComments } from '../wgsl/comments.js';
import { requireCompiles } from './compile.js';
import { declarationsOf, type EntryPoint } from './declarations.js';
import { parseValues } from './expression.js';
import { parseLines } from './lines.js';
import { requireValues } from './missing.js';
import { at, Mistake } from './mistake.js';
import { Recorder } from './recording.js';
import { type Settable, Shader } from './shader.js';
import { isWithin } from './types.js';
import type { Given } from './values.js';

/** A thread for each word of it fits into one dimension of workgroups, whose limit is 65,535. */
const DEFAULT_SIZE = 4 * MiB;

function notCompute({ path, code }: ShaderFile): Mistake {
  const stage = /@\s*(vertex|fragment)\b/.exec(withoutComments(code))?.[1];
  if (!stage)
    return new Mistake(`${path}:1`, 'It has no entry point. Mark a function with @compute @workgroup_size(64).');
  const line = code.split('\n').findIndex((text) => text.includes(`@${stage}`)) + 1;
  return new Mistake(
    `${path}:${line}`,
    `This is a ${stage} shader, and only compute shaders can be run alone. Capture the page or script that draws with it: primbench capture URL`,
  );
}

function givenBy(shader: Shader, flag: string, text: string): Given {
  const place = `${shader.file.path}: ${flag}`;
  return at(place, () => {
    const values = parseValues(text);
    shader.checkValues(values);
    return { values, place };
  });
}

/** A struct's value also takes the place of those of its members. */
function replace(all: Map<string, Given>, name: string, given: Given): void {
  for (const known of all.keys()) if (isWithin(known, name)) all.delete(known);
  all.set(name, given);
}

function benchmarkOf(
  shader: Shader,
  entry: EntryPoint,
  texts: ReadonlyMap<string, string>,
  axes: Readonly<Record<string, number | string>>,
): Benchmark {
  const untuned = new Map<string, Given>(shader.all('SET').flatMap((line) => line.names.map((name) => [name, line])));
  for (const [name, text] of texts) replace(untuned, name, givenBy(shader, `--set ${name}=${text}`, text));
  for (const [name, value] of Object.entries(axes))
    replace(untuned, name, givenBy(shader, `--axis ${name}=${value}`, String(value)));
  requireValues(shader, entry, [...untuned.keys()]);
  const ranges = shader.all('RANGE');
  const tuning = { ranges: Object.fromEntries(ranges.map(({ label, steps }) => [label, steps])) };
  const ownValueOf = (name: string): unknown => {
    const [given] = untuned.get(name)?.values ?? [];
    // The rows of an axis are tuned together, and each has its own value.
    if (name in axes) return undefined;
    return given ? (given.kind === 'number' ? given.value : undefined) : shader.declared.constants.get(name)?.initial;
  };
  // A row's meta keeps these keys for itself.
  const keyOf = (name: string): string => (/^(algo|entry|size|cfg|lvl)$/.test(name) ? `${name}_` : name);
  return {
    meta: () => ({
      algo: shader.file.stem,
      ...(shader.declared.entries.length > 1 && { entry: entry.name }),
      ...Object.fromEntries(Object.entries(axes).map(([name, value]) => [keyOf(name), value])),
    }),
    ...(ranges.length > 0 && {
      tuning: withOwnParams(
        tuning,
        ranges.map(({ label, names }) => [label, names.map(ownValueOf)]),
      ),
    }),
    async run(state) {
      await requireCompiles(state, shader.file);
      const given = new Map(untuned);
      for (const { names, label, place } of ranges) {
        const value = state.params[label];
        if (value !== undefined)
          for (const name of names) given.set(name, { values: [{ kind: 'number', value }], place });
      }
      const replay = replayers.get(state) as Replayer;
      await replay(new Recorder(shader, entry, state, given, untuned).record());
    },
  };
}

function register(shader: Shader, executor: Registry): void {
  const settables = [...shader.settables.values()];
  const typeOf = ({ name, part }: Settable): string =>
    part?.type.getTypeName() ?? shader.declared.constants.get(name)?.type ?? '';
  const texts = new Map<string, string>();
  for (const each of settables.filter(({ name }) => /^[\w.]+$/.test(name))) {
    const own = shader.lineFor('SET', each.name)?.text ?? '';
    const text = executor.option(each.name, own, `${each.binding?.kind ?? 'override'}, ${typeOf(each)}`);
    if (text !== own) texts.set(each.name, text);
  }
  const axes = settables.map(
    (each) => [each.name, [/^[uif]\d+$/.test(typeOf(each)) ? UNNAMED.number : UNNAMED.text]] as const,
  );
  for (const entry of shader.declared.entries) {
    executor.queueEach(matrix(Object.fromEntries(axes)), (point) => {
      const named = Object.entries(point).filter(([, value]) => !isUnnamed(value));
      return benchmarkOf(shader, entry, texts, Object.fromEntries(named));
    });
  }
}

/** The compiler, which needs a device, says best what is wrong with such a shader. */
function unreadable(file: ShaderFile, problem: string): Benchmark {
  const run = async (state: State): Promise<void> => {
    await requireCompiles(state, file);
    throw new Mistake(file.path, `It compiles, but its declarations cannot be read: ${problem} A plugin can run it.`);
  };
  return { meta: () => ({ algo: file.stem }), run };
}

/** A row for each compute entry point. Throws a `Mistake` for what is wrong with the shader's lines. */
export async function shaderPlugin(file: ShaderFile): Promise<Plugin> {
  const lines = parseLines(file.code, file.path);
  if (!/@\s*compute\b/.test(withoutComments(file.code))) throw notCompute(file);
  const plugin = { name: file.stem, settings: { size: DEFAULT_SIZE } };
  const declared = await declarationsOf(file.code).catch(messageOf);
  if (typeof declared === 'string' || declared.entries.length === 0) {
    const problem = typeof declared === 'string' ? declared : 'No entry point was found.';
    return { ...plugin, register: (executor) => executor.queue(unreadable(file, problem)) };
  }
  const shader = new Shader(file, declared, lines);
  return { ...plugin, register: (executor) => register(shader, executor) };
}
