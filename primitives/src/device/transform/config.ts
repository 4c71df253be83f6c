import type { Sequence } from '../../iterators/sequence.js';
import { chooseConfig, type Config, plainLimits } from '../../tuning/config.js';
import type { Traits } from '../../tuning/traits.js';
import { hopperTransform } from '../../tuning/transform.js';

/** Threads in a workgroup, and packs for each. */
export type TransformConfig = { bs: number; ppt: number };

const LARGE_OUTPUT = 32 * 2 ** 20;

export function transformConfig(
  traits: Traits,
  { kind, type }: Sequence,
  input: Sequence | undefined,
  count: number,
  given?: Config,
): TransformConfig {
  const isGuarded = kind === 'predicate';
  // A second pack in flight hides the arithmetic on single bytes, and keeps up where a predicate lets few writes pass.
  const usual = { bs: 256, ppt: type.size === 1 || isGuarded ? 2 : 1 };
  const isPermuted = kind === 'permutation' || input?.kind === 'permutation';
  // A scatter's packs are single words or items, so several must be in flight.
  if (isPermuted) usual.ppt = type.size === 16 ? 2 : kind === 'permutation' && type.size < 16 ? 4 : 1;
  const isTuned = !isPermuted && traits.isHopper && count * type.size >= LARGE_OUTPUT;
  const tuned = isTuned ? hopperTransform[`${isGuarded ? 'guarded' : 'plain'} ${type.size}`] : undefined;
  return chooseConfig<TransformConfig>(
    { algorithm: 'transform', usual, tuned, yields: 'bs', ...plainLimits(traits, ['bs', 'ppt']) },
    given,
  );
}
