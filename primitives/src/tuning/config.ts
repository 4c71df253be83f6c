import { show } from '../support/show.js';
import { likelyMeant } from '../support/suggest.js';
import type { Traits } from './traits.js';

/** Kernel parameters by label, as `primbench tune` finds them. What is left out keeps its default. */
export type Config = Readonly<Record<string, number>>;

/** Has the shape of a benchmark's `tuning`. */
export interface ConfigSpace {
  readonly ranges: string | Readonly<Record<string, readonly number[]>>;
  allow(config: Config, limits?: GPUSupportedLimits): boolean;
}

export function withDefaults<Full extends Config>(algorithm: string, defaults: Full, config: Config = {}): Full {
  const full: Record<string, number> = { ...defaults };
  for (const label in config) {
    const value = config[label] as number;
    if (!Object.hasOwn(defaults, label)) {
      const known = Object.keys(defaults);
      const meant = likelyMeant(label, known);
      const advice = meant === undefined ? '' : ` Did you mean '${meant}'?`;
      throw new RangeError(`${algorithm} has no parameter "${label}".${advice} It has ${known.join(', ')}.`);
    }
    if (!Number.isInteger(value) || value < 0) {
      throw new RangeError(`The parameter "${label}" of ${algorithm} is a whole number from 0 up, not ${show(value)}.`);
    }
    full[label] = value;
  }
  return full as Full;
}

/** `problem` says why a config cannot run, if it cannot. */
export function checkConfig(algorithm: string, config: Config, problem: string | undefined): void {
  if (problem) throw new RangeError(`${algorithm} cannot run with ${JSON.stringify(config)}: ${problem}.`);
}

/** How an algorithm chooses its parameters for one call. */
export interface Choice<Full extends Config> {
  readonly algorithm: string;
  /** What suits most devices. */
  readonly usual: Full;
  /** What was measured to be best on this device, if anything. */
  readonly tuned?: Config;
  /** The parameter to halve while the usual ones ask too much of the device. */
  readonly yields: keyof Full & string;
  /** Why no device could run a config. */
  flaw(config: Full): string | undefined;
  /** Why this device cannot. */
  excess(config: Full): string | undefined;
}

/** The checks of a kernel that has no groups: its threads, `bs`, and the parameters that cannot be 0. */
export function plainLimits(
  { mostThreads }: Traits,
  positive: readonly string[],
): Record<'flaw' | 'excess', (config: Config) => string | undefined> {
  return {
    flaw: (config) =>
      positive.every((label) => config[label]) ? undefined : `${positive.join(' and ')} are at least 1`,
    excess: ({ bs = 0 }) => (bs <= mostThreads ? undefined : `the device allows ${mostThreads} threads`),
  };
}

/** Measured winners by the kind of job. An entry for medium inputs has `MEDIUM` before its key. */
export type Table = Readonly<Record<string, Config>>;

export const MEDIUM = 'medium ';
/** Up to here, a Hopper card has about all tiles of a medium entry at once. Beyond, those lose. */
export const MEDIUM_BYTES = 16_777_216;

export interface Entries {
  readonly large?: Config;
  readonly medium?: Config;
  /** Where the number of tiles does not tell. */
  readonly isMedium?: boolean;
}

export const entriesOf = (table: Table, key: string): Entries => ({ large: table[key], medium: table[MEDIUM + key] });

/** With fewer tiles than the first two, much of a large GPU stands idle. Up to the third, it has them all at once. */
const FEW_TILES = 64;
const ENOUGH_TILES = 128;
const MEDIUM_TILES = 1024;
/** Small tiles compile quickest. Beyond this many usual ones, their states would take much memory. */
const MOST_FOR_SMALL = 8192;

interface Sizes<Full> extends Entries {
  readonly usual: Full;
  readonly small: Partial<Full>;
  /** Makes the tile of a medium entry smaller, for an input that would have too few. */
  readonly halve?: (entry: Config) => Config;
}

/**
 * Fits the parameters to the length of the input, in few steps, since each is a kernel to compile. An input of a few
 * tiles gets `small` ones, unless a single tile holds it, and a table's entries are for inputs of more.
 */
export function sized<Full extends Config>(
  { anyLength }: Pick<Traits, 'anyLength'>,
  { usual, small, medium, large, isMedium, halve }: Sizes<Full>,
  tilesWith: (config: Full) => number,
): Pick<Choice<Full>, 'usual' | 'tuned'> {
  const tiles = tilesWith(usual);
  if (anyLength) return { usual: tiles <= MOST_FOR_SMALL ? { ...usual, ...small } : usual };
  if (tiles < FEW_TILES) return { usual: tiles > 1 ? { ...usual, ...small } : usual };
  if (medium && (isMedium ?? tiles <= MEDIUM_TILES)) {
    const tuned = halve && tilesWith({ ...usual, ...medium }) < ENOUGH_TILES ? halve(medium) : medium;
    if (tilesWith({ ...usual, ...tuned }) >= FEW_TILES) return { usual, tuned };
  }
  return large && tilesWith({ ...usual, ...large }) >= ENOUGH_TILES ? { usual, tuned: large } : { usual };
}

/** The given parameters over the tuned ones, or where the device cannot run those, over the usual ones. */
export function chooseConfig<Full extends Config>(choice: Choice<Full>, given: Config = {}): Full {
  const { algorithm, usual, tuned, yields } = choice;
  const problemWith = (config: Full): string | undefined => choice.flaw(config) ?? choice.excess(config);
  if (tuned) {
    const entry = withDefaults(algorithm, usual, tuned);
    checkConfig(`The tuned table of ${algorithm}`, entry, choice.flaw(entry));
    const config = withDefaults(algorithm, entry, given);
    if (!problemWith(config)) return config;
  }
  let config = withDefaults(algorithm, usual, given);
  while (given[yields] === undefined && problemWith(config)) {
    const smaller = { ...config, [yields]: (config[yields] as number) >> 1 };
    if (smaller[yields] === 0 || (choice.flaw(smaller) && !choice.flaw(config))) break;
    config = smaller;
  }
  checkConfig(algorithm, config, problemWith(config));
  return config;
}
