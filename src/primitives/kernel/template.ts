// The little that kernels need beyond WGSL: constants, one part used under several names, and unrolled loops.

export function constants(values: Readonly<Record<string, number | boolean>>): string {
  return Object.entries(values)
    .map(([name, value]) => `const ${name} = ${value}${typeof value === 'number' ? 'u' : ''};`)
    .join('\n');
}

/** Renames every identifier that starts with `column_`. */
export function instantiate(part: string, name: string): string {
  return part.replaceAll('column_', `${name}_`);
}

const MARKED_LOOP = /for \(var (\w+) = 0u; \1 < (\w+); \1\+\+\) \{ \/\/ unrolled/g;

function closingBrace(source: string, from: number): number {
  let at = from;
  for (let depth = 1; depth > 0; at++) depth += Number(source[at] === '{') - Number(source[at] === '}');
  return at;
}

/** Expands the loops marked `// unrolled`. WGSL has no such attribute, and a rolled loop keeps arrays out of registers. */
export function unroll(source: string): string {
  const loop = [...source.matchAll(MARKED_LOOP)].at(-1);
  if (!loop) return source;
  const [header, counter, bound] = loop;
  const times = Number(new RegExp(`const ${bound} = (\\d+)u;`).exec(source)?.[1]);
  if (Number.isNaN(times)) throw new Error(`An unrolled loop needs ${bound} to be a literal constant.`);
  const end = closingBrace(source, loop.index + header.length);
  const body = source.slice(loop.index + header.length, end);
  const copies = Array.from({ length: times }, (_, round) => `{ const ${counter} = ${round}u;${body}`);
  return unroll(source.slice(0, loop.index) + copies.join('\n') + source.slice(end));
}
