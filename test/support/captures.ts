import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const program = (name) => fileURLToPath(new URL(`../fixtures/record/${name}`, import.meta.url));

export const captureIn = (folder) => JSON.parse(readFileSync(join(folder, 'capture.json'), 'utf8'));

export const labelled = ({ objects }, label) => objects.filter(({ descriptor }) => descriptor?.label === label);

/** The names of the programs in a fixture of features. */
export const featuresIn = (name) =>
  Array.from(
    readFileSync(program(name), 'utf8').matchAll(/^ +'?([\w ]+)'?(?:\(name,.*\{$|: (?:withDepth|compressed))/gm),
    ([, label]) => label,
  );

/** The features for which a capture holds nothing but zeros to check a replay against. */
export const unchecked = (capture, features) => features.filter((name) => !labelled(capture, name)[0]?.result?.length);
