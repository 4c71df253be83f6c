import { withoutComments } from '../wgsl/comments.js';
import { tokensOf } from './accesses.js';
import type { EntryPoint } from './declarations.js';
import { bindingsOf, writes } from './launch.js';
import { Mistake } from './mistake.js';
import type { Settable, Shader } from './shader.js';
import { isAtomic, isWithin, itemsOf, numbersIn } from './types.js';

/** The values that steer an entry point: its uniforms, what it reads like them, and its overrides. */
function needs(shader: Shader, entry: EntryPoint, { name, part, binding }: Settable): boolean {
  if (!part || !binding) {
    const mentions = tokensOf(withoutComments(shader.file.code)).filter((token) => token === name);
    return shader.declared.constants.get(name)?.initial === undefined && mentions.length > 1;
  }
  if (!bindingsOf(shader, entry).includes(binding) || part.type.isStruct || isAtomic(part.type)) return false;
  if (part.type.isArray && binding.kind !== 'uniform') return false;
  // Padding is a member that nothing reads.
  const access = entry.accesses.get(name.slice(Math.max(0, name.lastIndexOf('.'))));
  if (!access?.isRead || !entry.accesses.get(binding.name)?.isRead) return false;
  if (access.isWritten && writes(entry, binding)) return false;
  const filled = shader.all('FILL').flatMap(({ names }) => names);
  return !filled.some((each) => isWithin(name, each) || isWithin(each, name));
}

function lineFor({ name, part }: Settable): string {
  if (part?.type.isArray) return `// %FILL% ${name} = LOW:HIGH`;
  const count = part ? numbersIn(itemsOf(part)) : 1;
  const lanes = count <= 4 ? ['X', 'Y', 'Z', 'W'].slice(0, count).join(', ') : `${count} NUMBERS`;
  return `// %SET% ${name} = ${count === 1 ? 'VALUE' : `[${lanes}]`}`;
}

/** Throws, with the lines to add, if a value is missing. Zeros in its place would be measured as a fast kernel. */
export function requireValues(shader: Shader, entry: EntryPoint, given: readonly string[]): void {
  const missing = [...shader.settables.values()].filter(
    (each) => !given.some((name) => isWithin(each.name, name)) && needs(shader, entry, each),
  );
  const [first] = missing;
  if (!first) return;
  const [names, isOne] = [missing.map(({ name }) => name).join(', '), missing.length === 1];
  const head = `${names} ${isOne ? 'has no value. Add this line' : 'have no values. Add these lines'} to the shader, with your own numbers:`;
  throw new Mistake(shader.placeOf(first.name), [head, ...missing.map(lineFor)].join('\n'));
}
