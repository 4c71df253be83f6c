// Where the items lie between the passes, and in what form.
import type { Column } from '../../block/movers.js';
import { keyOf } from '../../codegen/shape.js';
import { huge } from '../../elements/composites.js';
import { type ElementType, isSameType, withoutAssignment } from '../../elements/element-type.js';
import { overlap } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import type { Call } from '../../launch/call.js';
import { preserved } from '../begin.js';
import { type Columns, listed } from './job.js';

/** The columns that the passes move, and the copies that then bring them to the outputs. */
interface InWords {
  readonly columns: Columns;
  readonly unpackings: readonly Column<Sequence>[];
}

const wordTypes = new Map<string, ElementType>();

/** Making a type costs more than all else in recording a sort. */
function wordOf(types: readonly ElementType[]): ElementType {
  const key = keyOf(types);
  const type = wordTypes.get(key) ?? huge(4, Object.fromEntries(types.map((field, index) => [`f${index}`, field])));
  wordTypes.set(key, type);
  return type;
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
    const output = call.scratch.vector(`${name} in words`, withoutAssignment(type), count);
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
): Column<Sequence>[] {
  const { input, output } = column;
  if (passes === 1) return [{ input: preserved(call, name, input, count), output }];

  const spare = (which: string): Sequence =>
    call.scratch.vector(`${name} ${which}`, withoutAssignment(input.type), count);
  const holdsItems = output.kind === 'device' && isSameType(input.type, output.type) && !output.type.wgsl.assign;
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
