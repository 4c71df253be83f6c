import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Bundle } from '../../dist/src/host/runtimes/web/bundle.js';
import { Seat } from '../../dist/src/host/runtimes/web/seat.js';
import { LOOPBACK, Site } from '../../dist/src/host/runtimes/web/site.js';
import { abJson, changes, repository } from '../support/ab.js';
import { scratchFolder } from '../support/cli.js';
import { fetchingFiles, HALVED } from '../support/named-files.js';
import { writeFiles } from '../support/plugins.js';

test('in Node, each side of ab fetches its own version of a file', async () => {
  const cwd = writeFiles(await repository(fetchingFiles(2)), fetchingFiles(1));
  expect(changes(await abJson(['index.ts'], { cwd })).sort()).toEqual(HALVED);
});

test('a site serves the files that its bundle names, as they were, and no others', async () => {
  const folder = writeFiles(scratchFolder(), {
    'index.ts': `// new URL('./notes.txt', import.meta.url)
      export default (name) => [
        new URL('./model.bin', import.meta.url),
        new URL(\`./data/\${name}\`, import.meta.url),
        new URL(\`./\${name}\`, import.meta.url),
        new URL('.', import.meta.url),
      ];`,
    'model.bin': 'weights',
    'data/a.bin': 'a',
    ...Object.fromEntries(['notes.txt', 'data/.env', 'data/deep/b.bin'].map((name) => [name, 'private'])),
  });
  const bundle = new Bundle();
  await bundle.add({ kind: 'file', path: join(folder, 'index.ts') }, 'p');
  const site = await Site.open(LOOPBACK, bundle, new Seat(() => {}));
  onTestFinished(() => site.close());
  const get = async (path, headers) => {
    const response = await fetch(site.urlAt('127.0.0.1') + path, { headers });
    return [response.status, await response.text()];
  };

  const places = bundle.files.get('plugin-0.js').match(/files\/\w+\//g);
  const [model, data] = [`${places[0]}model.bin`, `${places[1]}a.bin`];
  expect([await get(model), await get(model, { range: 'bytes=3-' }), await get(data)]).toEqual([
    [200, 'weights'],
    [206, 'ghts'],
    [200, 'a'],
  ]);
  for (const place of ['', ...places])
    for (const name of ['notes.txt', '..%2Fnotes.txt', 'index.ts', '.env', 'deep/b.bin'])
      expect((await get(place + name))[0], place + name).toBe(404);
  expect(await get(bundle.disk.serve(join(writeFiles(folder, { 'a #1.bin': 'one' }), 'a #1.bin')))).toEqual([
    200,
    'one',
  ]);

  writeFiles(folder, { 'model.bin': 'other weights' });
  expect(await get(model)).toEqual([409, expect.stringContaining('model.bin was edited')]);
});
