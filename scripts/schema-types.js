import { readFile, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { compile } from 'json-schema-to-typescript';
import { format, resolveConfig } from 'prettier';

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The file of types that each schema gives. */
export const TARGETS = {
  'schemas/result.schema.json': 'src/results/generated/result.ts',
  'schemas/comparison.schema.json': 'src/results/generated/comparison.ts',
  'schemas/tuned.schema.json': 'src/host/tune/generated/tuned.ts',
  'schemas/capture.schema.json': 'src/protocol/generated/capture.ts',
};

// The generator would make a second type of a reference that has keys beside it.
const bareReferences = (_key, value) => (value?.$ref ? { $ref: value.$ref } : value);

/** The generator ignores the `properties` beside an `allOf`, and a `required` key that they lack. */
function flatten(definition, definitions) {
  const { allOf = [], ...own } = definition;
  const inherited = allOf.map(({ $ref }) => definitions[$ref.split('/').at(-1)].properties);
  return allOf.length === 0 ? own : { ...own, properties: Object.assign({}, ...inherited, own.properties) };
}

export async function typesOf(source) {
  const schema = JSON.parse(await readFile(inProject(source), 'utf8'), bareReferences);
  for (const name of Object.keys(schema.$defs ?? {})) schema.$defs[name] = flatten(schema.$defs[name], schema.$defs);
  const bannerComment = `// Generated from ${source} by \`node scripts/schema-types.js\`. Edit the schema, not this file.`;
  const code = await compile(schema, schema.title, { bannerComment, additionalProperties: false, format: false });
  const compact = code.replace(/\/\*\*\n\s*\* (.*)\n\s*\*\//g, '/** $1 */').replace(/^}$/gm, '}\n');
  return format(compact, { ...(await resolveConfig(inProject(source))), parser: 'typescript' });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [source, target] of Object.entries(TARGETS)) await writeFile(inProject(target), await typesOf(source));
}
