// Where the items lie between the passes, and in what form.
import type { Column } from '../../block/movers.js';
import { type ElementType, type ElementWgsl, isSameType, withoutAssignment } from '../../elements/element-type.js';
import { overlap } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { roundUp } from '../../support/round-up.js';
import { preserved } from '../begin.js';
import { type Columns, listed } from './job.js';

/** The columns that the passes move, and the copies that then bring them to the outputs. */
interface InWords {
  readonly columns: Columns;
  readonly unpackings: readonly Column<Sequence>[];
}

/**
 * A word that holds one or two narrow items. Kernels only pack and unpack it, so it lacks the operations of a struct,
 * which would cost each page that sorts a kilobyte.
 */
function wordOf(types: readonly ElementType[]): ElementType {
  const fields = types.map((type, at) => ({
    name: `f${at}`,
    type,
    offset: roundUp(types[at - 1]?.size ?? 0, type.alignment),
  }));
  const name = `pb_Word_${types.map(({ wgsl }) => wgsl.add.slice(3, -4)).join('_')}`;
  const members = fields.map((field) => `${field.name}: ${field.type.wgsl.type}`);
  const declarations = [...types.flatMap(({ wgsl }) => wgsl.declarations), `struct ${name} { ${members.join(', ')} }`];
  const wgsl: Partial<ElementWgsl> = { type: name, add: name, declarations, convert: (_, value) => value };
  return { name, size: 4, layout: { kind: 'struct', fields }, wgsl } as unknown as ElementType;
}

/**
 * WGSL stores nothing smaller than a word, and sharing words between the runs of a digit would take atomics. So items
 * of less than a word are sorted in a word each, which a key and its value share if they fit.
 */
export function inWords(call: Call, job: Columns, count: number): InWords {
  const unpackings: Column<Sequence>[] = [];
  const isNarrow = ({ input }: Column<Sequence>): boolean => input.type.size < 4;

  function packed(name: string, fields: readonly Column<Sequence>[]): Column<Sequence> {
    const type = wordOf(fields.map(({ input }) => input.type));
    const zip = (inputs: Sequence[]): Sequence => ({ kind: 'zip', type, index: 0, inputs });
    const output = call.scratch.vector(`${name} in words`, type, count);
    unpackings.push({ input: output, output: zip(fields.map((field) => field.output)) });
    return { input: zip(fields.map((field) => field.input)), output };
  }

  const { keys, values } = job;
  if (listed(job).every(({ input }) => input.type.size <= 2)) {
    return { columns: { keys: packed('keys', listed(job)), values: undefined }, unpackings };
  }
  const widened = (name: string, column: Column<Sequence>): Column<Sequence> =>
    isNarrow(column) ? packed(name, [column]) : column;
  return { columns: { keys: widened('keys', keys), values: values && widened('values', values) }, unpackings };
}

/**
 * What each pass reads and writes. Counted from the last, the passes write in turns to the output and to scratch memory.
 * A second scratch vector stands in for an output that cannot hold the items as they are, or is still to be read.
 */
export function routeOf(
  call: Call,
  name: string,
  column: Column<Sequence>,
  count: number,
  passes: number,
  mayHold = true,
): Column<Sequence>[] {
  const { input, output } = column;
  if (passes === 1) return [{ input: preserved(call, name, input, count), output }];

  const spare = (which: string): Sequence =>
    call.scratch.vector(`${name} ${which}`, withoutAssignment(input.type), count);
  const holdsItems =
    mayHold && output.kind === 'device' && isSameType(input.type, output.type) && !output.type.wgsl.assign;
  const isRead =
    holdsItems && call.extents.some((extent) => !extent.writes && overlap(extent, { leaf: output, count }));
  let from = input;
  return Array.from({ length: passes }, (_, pass) => {
    const left = passes - 1 - pass;
    const takesOutput = left === 0 || (holdsItems && !(pass === 0 && isRead));
    const step = { input: from, output: left % 2 === 1 ? spare('odd') : takesOutput ? output : spare('even') };
    from = step.output;
    return step;
  });
}
