import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';

/** Each circle as the files on it. `imports` gives the files that a file imports. */
function circlesIn(files, imports) {
  const [done, found] = [new Set(), []];
  const visit = (file, path) => {
    if (path.includes(file)) found.push(path.slice(path.indexOf(file)));
    else if (!done.has(file)) for (const next of imports(file)) visit(next, [...path, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  return found;
}

it('finds a circle', () => {
  expect(circlesIn(['a'], (file) => ({ a: ['b'], b: ['c'], c: ['b'] })[file])).toEqual([['b', 'c']]);
});

it('has no files that import each other, types included', () => {
  const files = ['src', 'primitives/src', 'plugins']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.ts'));
  const imports = (file) =>
    ts
      .preProcessFile(readFileSync(file, 'utf8'))
      .importedFiles.map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, '.ts')))
      .filter((path) => files.includes(path));
  expect(imports(join('src', 'index.ts')).length).toBeGreaterThan(5);
  expect(circlesIn(files, imports)).toEqual([]);
});
