import { readdir, readFile } from 'node:fs/promises';

async function licenceOf(folder) {
  const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
  return (await readFile(`${folder}/${file}`, 'utf8')).replaceAll('\r', '').trim();
}

/** The licences of the packages that went into a bundle. `inputs` are the paths in esbuild's metafile. */
export async function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...new Set(await Promise.all([...folders].map(licenceOf)))].join('\n\n');
}
