import { type EmulatedType, withArithmetic } from '../arithmetic.js';
import type { ElementType, UserFunction } from '../element-type.js';
import { named } from '../named.js';
import { Follower, type Module, type Place } from './follower.js';
import { meaningOf } from './meaning.js';
import { declarationsOf } from './tokens.js';

// Valid WGSL settles in a few passes. A variable that is put inside itself never would.
const MOST_PASSES = 64;

function follow({ wgsl, helpers = '', inputs, reads, result }: UserFunction): string {
  const declarations = declarationsOf(helpers);
  const module: Module = { declarations, reads, variables: new Map(), usesWords: false, changed: true };
  const places = Object.entries(inputs).map(([name, type]): [string, Place] => [name, { meaning: meaningOf(type) }]);
  let text = wgsl;
  for (let pass = 0; module.changed && pass < MOST_PASSES; pass++) {
    module.changed = false;
    const follower = new Follower(wgsl, new Map(places), module);
    if (wgsl.includes(';')) follower.statements();
    else follower.returned.push(follower.expression());
    for (const value of follower.returned) follower.operations.expect(value, result);
    text = follower.tokens.text();
  }
  return text;
}

/** A type that WGSL lacks, as users get it: their texts on it are checked. */
export function followed<T extends number | bigint>(bare: ElementType<T>): EmulatedType<T> {
  const type = withArithmetic(bare);
  return named({ ...type, wgsl: { ...type.wgsl, follow } }) as EmulatedType<T>;
}
