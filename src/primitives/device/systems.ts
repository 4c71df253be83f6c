import { ElementIterator } from '../iterators/iterators.js';
import type { AlgorithmName, System } from '../iterators/system.js';
import type { Recorder } from '../launch/recorder.js';
import { DeviceVector } from '../vectors/device-vector.js';
import { HostVector } from '../vectors/host-vector.js';

/** An algorithm's arguments, optionally after a stream to record into or a system to run on. */
export type On<Args extends unknown[]> = Args | [target: Recorder | System, ...Args];

type WithoutTarget<Given> = Extract<Given, [{ readonly index: number }, ...unknown[]]>;

/** Calls the version of an algorithm that the target or a retagged iterator names, or else `builtIn`. */
export function dispatch<Given extends unknown[], Result>(
  name: AlgorithmName,
  given: Given,
  builtIn: (recorder: Recorder | undefined, ...args: WithoutTarget<Given>) => Result,
): Result {
  const target = given[0] instanceof ElementIterator ? undefined : (given[0] as Recorder | System);
  const args = (target ? given.slice(1) : given) as WithoutTarget<Given>;
  const isVector = (arg: unknown): boolean => arg instanceof DeviceVector || arg instanceof HostVector;
  if (!(args[0] instanceof ElementIterator) || args.some(isVector)) {
    throw new TypeError(`${name} takes iterators, such as vector.begin(), optionally after a stream or a system.`);
  }
  const recorder = target && 'encoder' in target ? target : undefined;
  const tag = args.find((arg): arg is ElementIterator<unknown> => arg instanceof ElementIterator && !!arg.system);
  const system = target && !recorder ? (target as System) : tag?.system;
  const own = system?.[name];
  if (!own) return builtIn(recorder, ...args);
  // Without their tags, so that the system can hand the iterators back to the library.
  const untagged = args.map((arg) => (arg instanceof ElementIterator ? new ElementIterator(arg.sequence) : arg));
  return Reflect.apply(own, system, untagged) as Result;
}
