// Writes the figures of the README and the manual from the saved results.
import { createJiti } from 'jiti';
import { writeFile } from 'node:fs/promises';

const { pagesWithFigures } = await createJiti(import.meta.url).import('./peers/figures.ts');
for (const [path, text] of await pagesWithFigures()) await writeFile(path, text);
