/** Spreads the bits of two words over one. */
export function hash(a: number, b: number): number {
  let word = Math.imul(a ^ 0x5bd1e995, 0x2c1b3c6d) + Math.imul(b, 0x9e3779b1);
  word = Math.imul(word ^ (word >>> 15), 0x297a2d39);
  word = Math.imul(word ^ (word >>> 12), 0x2c1b3c6d);
  return (word ^ (word >>> 15)) >>> 0;
}

/** Choices that a seed decides, alike on every machine. */
export class Dice {
  #throws = 0;

  constructor(private readonly seed: number) {}

  word(): number {
    return hash(this.seed, this.#throws++);
  }

  below(limit: number): number {
    return Math.floor((this.word() / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(values: readonly T[]): T {
    return values[this.below(values.length)] as T;
  }

  /** From 2^least up to 2^most, as often in each octave. */
  magnitude(least: number, most: number): number {
    const power = 2 ** (least + this.below(most - least));
    return power + this.below(power);
  }
}
