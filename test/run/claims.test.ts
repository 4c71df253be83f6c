import kernel from 'fs-native-extensions';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { Claims } from '../../src/host/files/claims.js';
import { tryLock } from '../../src/host/files/lock.js';
import { claimOutputs, openOutputs } from '../../src/host/run/outputs.js';
import { scratchFolder } from '../support/cli.js';

const all = [];
afterEach(() => {
  for (const claims of all.splice(0)) claims.release();
  vi.restoreAllMocks();
});

/** A run that has just started. The kernel keeps two of them apart in one process as it does in two. */
async function start(flags, isDefault = false) {
  const warnings = [];
  const claims = new Claims((warning) => warnings.push(warning));
  all.push(claims);
  return { claims, warnings, ...(await claimOutputs(await openOutputs(flags, []), claims, isDefault)) };
}

it.each([
  ['jsonOut', 'jsonOut', '--json-out'],
  ['csvOut', 'csvOut', '--csv-out'],
  ['jsonOut', 'csvOut', '--csv-out'],
])("one run's %s is refused as another's %s, by any name, until the first ends", async (first, second, flag) => {
  const folder = scratchFolder();
  symlinkSync('out', join(folder, 'link'));
  const { claims } = await start({ [first]: join(folder, 'out') });
  const again = () => start({ [second]: join(folder, 'link') });
  await expect(again()).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(`is writing .*link.*${flag}`),
  });
  claims.release();
  expect(readdirSync(folder)).toEqual(['link']);
  expect((await again()).warnings).toEqual([]);
});

it('a default path that is taken gives way to a name that is neither taken nor used', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'results-2.json'), 'kept');
  const next = () => start({ jsonOut: join(folder, 'results.json') }, true);
  const runs = [await next(), await next(), await next()];
  const paths = ['results.json', 'results-3.json', 'results-4.json'].map((name) => join(folder, name));
  expect(runs.map(({ documents }) => documents[0].destination.path)).toEqual(paths);
  expect(runs.map(({ warnings }) => warnings)).toEqual([
    [],
    ...paths.slice(1).map((path) => [expect.stringContaining(`writes ${path}`)]),
  ]);
});

it('a file system without locks gets a warning, and no litter', async () => {
  vi.spyOn(kernel, 'tryLock').mockImplementation(() => {
    throw Object.assign(new Error('no locks available'), { code: 'ENOLCK' });
  });
  const folder = scratchFolder();
  const { warnings } = await start({ jsonOut: join(folder, 'r.json') });
  expect([warnings, readdirSync(folder)]).toEqual([
    [expect.stringContaining('cannot be locked (no locks available)')],
    [],
  ]);
});

it('a lock on a file that its holder has just removed does not count', async () => {
  const target = join(scratchFolder(), 'r.json');
  const [first, take] = [await tryLock(target), kernel.tryLock];
  vi.spyOn(kernel, 'tryLock').mockImplementationOnce((descriptor) => (first.release(), take(descriptor)));
  const second = await tryLock(target);
  expect([second.problem, await tryLock(target)]).toEqual([undefined, undefined]);
  second.release();
});
