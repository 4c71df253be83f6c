// Most apps make the same calls in every frame, and planning one costs more than recording it. So a workspace keeps
// its latest calls, and records one again when its arguments come again.
import type { ElementType } from '../elements/element-type.js';
import { ElementIterator } from '../iterators/iterators.js';
import { isTotal, type Operator } from '../iterators/operators.js';
import { checkExtents } from '../iterators/ranges.js';
import { DeviceVector } from '../vectors/device-vector.js';
import { type Call, Rehearsal } from './call.js';
import type { AlgorithmOptions } from './options.js';
import { type Invocation, plan } from './planning.js';
import type { Recorder } from './recorder.js';
import { Workspace } from './workspace.js';

/** For each vector that calls begin with. */
const CALLS_KEPT = 8;
/** Longer arguments, such as a list of edges, are not worth comparing. */
const LONGEST_KEY = 500;

interface Kept {
  readonly key: readonly unknown[];
  readonly call: Call;
  readonly result: unknown;
}

/**
 * Adds all that a plan may depend on to `key`, or gives false. It takes the contents of objects, since callers write
 * them anew for each call, or change them between calls. Constructors mark the kinds of value, and `Symbol` the end
 * of an object.
 */
function describe(value: unknown, key: unknown[]): boolean {
  if (typeof value === 'function') return key.push(Function) > 0;
  if (typeof value !== 'object' || !value || value instanceof DeviceVector || value instanceof Workspace) {
    return key.push(value) < LONGEST_KEY;
  }
  if (value instanceof ElementIterator) {
    const { sequence, system } = value;
    key.push(ElementIterator, system);
    return sequence.kind === 'device' ? key.push(sequence.vector, sequence.index) > 0 : describe(sequence, key);
  }
  if (Array.isArray(value))
    return key.push(Array, value.length) < LONGEST_KEY && value.every((each) => describe(each, key));
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  const { name, wgsl, read } = value as Partial<ElementType>;
  // Each zip iterator makes a type of its own.
  if (wgsl && typeof read === 'function') return key.push(name, wgsl.add) > 0;
  // The library knows more of its own operators than their keys say.
  if (wgsl) key.push(isTotal(value as Operator), Object.isFrozen(value) && value);
  key.push(Object);
  for (const member of Reflect.ownKeys(value)) {
    if (key.push(member) > LONGEST_KEY || !describe(value[member as keyof object], key)) return false;
  }
  return key.push(Symbol) > 0;
}

/** Plans a call and records it, or only records it if its workspace has the plan. */
export function planOrRepeat(invocation: Invocation, recorder: Recorder | undefined): unknown {
  const { signature, args } = invocation;
  const options = args.at(-1) as AlgorithmOptions | undefined;
  const workspace = options?.workspace;
  const key: unknown[] = [signature];
  const isDescribed = workspace instanceof Workspace && !(recorder instanceof Rehearsal) && describe(args, key);
  const vector = isDescribed && key.find((each) => each instanceof DeviceVector);
  if (!vector) return plan({ invocation }, recorder);

  const recent = (workspace.calls.get(vector) ?? []) as Kept[];
  const known = recent.find((kept) => kept.key.every((each, at) => Object.is(each, key[at])));
  if (known) {
    // A vector may have been destroyed since.
    checkExtents(known.call.extents);
    known.call.finish(recorder);
    return known.result;
  }
  let call: Call | undefined;
  const result = plan({ invocation, finished: (recorded: Call) => (call = recorded) }, recorder);
  if (call?.isSettled) workspace.calls.set(vector, [{ key, call, result }, ...recent.slice(0, CALLS_KEPT - 1)]);
  return result;
}
