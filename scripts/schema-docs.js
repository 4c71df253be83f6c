import { readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { format } from 'prettier';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The page whose last section lists the keys of each schema. */
export const PAGES = {
  'schemas/result.schema.json': 'docs/reference/results.md',
  'schemas/comparison.schema.json': 'docs/reference/compare.md',
};

const MARK = '<!-- The rest is written from the schema by `node scripts/schema-docs.js`. -->';

function typeOf({ type, enum: values = [], const: only }) {
  const choices = only === undefined ? values : [only];
  return choices.length > 0 ? choices.map((value) => `\`${value}\``).join(', ') : type;
}

/** Table lines for the keys below a node. A definition is spelled out once, and referred to after that. */
function linesOf(node, prefix, definitions, seen) {
  const definitionOf = (value) => definitions[value?.$ref?.split('/').at(-1)];
  const properties = { ...definitionOf(node.allOf?.[0])?.properties, ...node.properties };
  for (const part of node.allOf ?? []) seen.set(definitionOf(part), prefix.slice(0, -1));
  return Object.entries(properties).flatMap(([key, value]) => {
    const own = { ...definitionOf(value), ...value };
    const inner = definitionOf(own.items ?? value) ?? own.items ?? value;
    const path = `${prefix}${key}${own.items ? '[]' : ''}`;
    const earlier = inner.properties && seen.get(inner);
    if (!earlier) seen.set(inner, path);
    const name = `\`${path}\`${node.required?.includes(key) ? '' : ' ?'}`;
    const line = `| ${name} | ${typeOf(own)} | ${own.description}${earlier ? ` Its keys are as in \`${earlier}\`.` : ''} |`;
    return [line, ...(earlier ? [] : linesOf(inner, `${path}.`, definitions, seen))];
  });
}

export async function pageOf(source) {
  const schema = JSON.parse(await readFile(inProject(source), 'utf8'));
  const [prose] = (await readFile(inProject(PAGES[source]), 'utf8')).split(MARK);
  const table = ['| Key | Type | Meaning |', '|-|-|-|', ...linesOf(schema, '', schema.$defs, new Map())];
  // Aligned, the table would be mostly spaces.
  return format(`${prose}${MARK}\n\n<!-- prettier-ignore -->\n${table.join('\n')}\n`, {
    parser: 'markdown',
    singleQuote: true,
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [source, page] of Object.entries(PAGES)) await writeFile(inProject(page), await pageOf(source));
}
