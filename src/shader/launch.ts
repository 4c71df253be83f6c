import type { Binding, EntryPoint } from './declarations.js';
import { extentText, type Extents } from './extents.js';
import { referencesOf } from './expression.js';
import type { LineOf } from './lines.js';
import { at, Mistake } from './mistake.js';
import type { Shader } from './shader.js';
import { isAtomic, isLeaf, partsOf } from './types.js';

export interface Launch {
  readonly threads: readonly number[];
  readonly workgroupSize: readonly number[];
  readonly workgroups: readonly [x: number, y: number, z: number];
}

export const bindingsOf = ({ declared }: Shader, { accesses }: EntryPoint): Binding[] =>
  declared.bindings.filter(({ name }) => accesses.has(name));

export const writes = ({ accesses }: EntryPoint, { name, access }: Binding): boolean =>
  /write/.test(access) && accesses.get(name)?.isWritten === true;

/** Counters are written where the data says, so they tell nothing of the threads. */
export const hasCounters = (binding: Binding): boolean =>
  partsOf(binding).every(({ type, isInArray }) => !isLeaf(type) || !(isInArray || type.isArray) || isAtomic(type));

/** The last line above the entry point, or else the first. */
function threadsLine(shader: Shader, { name }: EntryPoint): LineOf<'THREADS'> | undefined {
  const lines = shader.all('THREADS');
  return lines.findLast(({ number }) => number <= shader.numberOf(name)) ?? lines[0];
}

/** The binding that has an item for each thread, unless a line says otherwise. */
export function leadOf(shader: Shader, entry: EntryPoint): Binding | undefined {
  if (threadsLine(shader, entry)) return undefined;
  const sized = bindingsOf(shader, entry).filter(({ name, kind }) => shader.measurable.has(name) && kind !== 'uniform');
  const plain = sized.filter((each) => each.kind === 'texture' || !hasCounters(each));
  return plain.find((each) => writes(entry, each)) ?? plain[0] ?? sized[0];
}

export function workgroupSizeOf(shader: Shader, entry: EntryPoint, { values }: Extents): number[] {
  return at(shader.placeOf(entry.name), () => {
    const size = values.ofWgsl(entry.workgroupSize);
    if (size.every((side) => side >= 1)) return size;
    throw new Error(`The workgroup size is ${extentText(size)}. Make it 1 or more.`);
  });
}

/** WebGPU drops or moves what is written past an array's end, so such a row would be timed and compared as another kernel. */
function requireRoom(
  shader: Shader,
  entry: EntryPoint,
  extents: Extents,
  line: LineOf<'THREADS'>,
  threads: number,
): void {
  if (line.values.flatMap(referencesOf).some(({ kind }) => kind === 'length')) return;
  const outputs = bindingsOf(shader, entry).filter(
    (each) => writes(entry, each) && (each.kind === 'texture' || !hasCounters(each)),
  );
  const isShort = (each: Binding): boolean => extents.followsSize(each) && extents.values.lengthOf(each.name) < threads;
  const [output] = outputs;
  if (!output || !outputs.every(isShort)) return;
  throw new Error(
    `It launches ${threads} threads, but --size gives ${output.name} only ${extents.values.lengthOf(output.name)} items. ` +
      `Give the length of each binding, as in // %LENGTH% ${output.name} = ${line.text}.`,
  );
}

export function launchOf(shader: Shader, entry: EntryPoint, extents: Extents, limits: GPUSupportedLimits): Launch {
  const [line, lead] = [threadsLine(shader, entry), leadOf(shader, entry)];
  const workgroupSize = workgroupSizeOf(shader, entry, extents);
  const widest = limits.maxComputeInvocationsPerWorkgroup;
  if (workgroupSize.reduce((a, b) => a * b) > widest) {
    const problem = `A workgroup has ${extentText(workgroupSize)} threads, and this device allows at most ${widest}.`;
    throw new Mistake(shader.placeOf(entry.name), `${problem} Make it smaller.`);
  }
  return at(line?.place ?? shader.placeOf(entry.name), () => {
    const threads = line ? extents.values.of(line).map(Math.ceil) : lead ? extents.of(lead) : [1];
    if (threads.length > 3 || threads.some((side) => side < 1))
      throw new Error(`It launches ${extentText(threads)} threads. Give one to three numbers, each 1 or more.`);
    if (line)
      requireRoom(
        shader,
        entry,
        extents,
        line,
        threads.reduce((a, b) => a * b),
      );
    else if (lead && workgroupSize.slice(threads.length).some((side) => side > 1)) {
      const form = ['X', 'Y', 'Z'].slice(0, workgroupSize.findLastIndex((side) => side > 1) + 1).join(', ');
      throw new Error(
        `A workgroup has ${extentText(workgroupSize)} threads, and the length of ${lead.name} does not say how many go along each side. ` +
          `Add the line // %THREADS% ${form}.`,
      );
    }
    const [x = 1, y = 1, z = 1] = threads.map((side, axis) => Math.ceil(side / (workgroupSize[axis] ?? 1)));
    const most = limits.maxComputeWorkgroupsPerDimension;
    if (Math.max(x, y, z) <= most) return { threads, workgroupSize, workgroups: [x, y, z] };
    throw new Error(
      `${extentText(threads)} threads need ${Math.max(x, y, z)} workgroups in one dimension, and this device launches at most ${most}. ` +
        'Use a smaller length or --size, a larger workgroup, or two dimensions with // %THREADS% X, Y.',
    );
  });
}
