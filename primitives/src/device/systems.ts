import { ElementIterator } from '../iterators/iterators.js';
import type { AlgorithmName, Signature } from '../iterators/signatures.js';
import { isSystem, type System } from '../iterators/system.js';
import { type Invocation, rehearsing } from '../launch/planning.js';
import { isEncoder, type Recorder } from '../launch/recorder.js';
import { planOrRepeat } from '../launch/repeats.js';
import { show } from '../support/show.js';
import { DeviceVector } from '../vectors/device-vector.js';
import { HostVector } from '../vectors/host-vector.js';
import { checkCall } from './call-checks.js';

/** An algorithm's arguments, optionally after an encoder or a stream to record into, or a system to run on. */
export type On<Args extends unknown[]> = Args | [target: GPUCommandEncoder | Recorder | System, ...Args];

type WithoutTarget<Given> = Extract<Given, [{ readonly index: number }, ...unknown[]]>;

function recorderOf(target: unknown): Recorder | undefined {
  if (typeof target !== 'object' || target === null) return undefined;
  if ('encoder' in target) return target as Recorder;
  return isEncoder(target) ? { encoder: target } : undefined;
}

function refuseTarget(name: AlgorithmName, target: unknown): never {
  throw new TypeError(
    `The first argument of ${name} is ${show(target)}, and no iterator, encoder, stream or system. To record, give the ` +
      'GPUCommandEncoder, with no pass open on it. To submit at once, begin with an iterator, such as vector.begin().',
  );
}

const isVector = (arg: unknown): boolean => arg instanceof DeviceVector || arg instanceof HostVector;

/** While a system's own version runs: the stream of its call, so that what it hands back to the library keeps its turn. */
let inherited: Recorder | undefined;

function runOwn(system: System, name: AlgorithmName, recorder: Recorder | undefined, args: unknown[]): unknown {
  // Without their tags, so that the system can hand the iterators back to the library.
  const untagged = args.map((arg) => (arg instanceof ElementIterator ? new ElementIterator(arg.sequence) : arg));
  const outer = inherited;
  inherited = recorder;
  try {
    return system[name]?.(...(untagged as never[]));
  } finally {
    inherited = outer;
  }
}

/** Calls the version of an algorithm that the target or a retagged iterator names, or else `builtIn`. */
export function dispatch<Given extends unknown[], Result>(
  signature: Signature,
  given: Given,
  builtIn: (recorder: Recorder | undefined, ...args: WithoutTarget<Given>) => Result,
): Result {
  const { name } = signature;
  if (given.some(isVector)) throw new TypeError(`${name} takes iterators, such as vector.begin(), and not vectors.`);
  const [target] = given;
  const hasTarget = !(target instanceof ElementIterator);
  const args = (hasTarget ? given.slice(1) : given) as WithoutTarget<Given>;
  const stream = hasTarget ? recorderOf(target) : undefined;
  const tag = args.find((arg): arg is ElementIterator<unknown> => arg instanceof ElementIterator && !!arg.system);
  let system = tag?.system;
  if (hasTarget && !stream) system = isSystem(target) ? target : refuseTarget(name, target);
  const recorder = stream ?? inherited;
  rehearsing.check?.(name, recorder);
  if (system?.[name]) return runOwn(system, name, recorder, args) as Result;
  checkCall(signature, stream, args);
  return planOrRepeat({ signature, args, run: builtIn as Invocation['run'] }, recorder) as Result;
}
