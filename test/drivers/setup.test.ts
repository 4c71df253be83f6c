import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { newUser, writeFiles } from '../support/plugins.js';

// The loader is pointed at nothing, which hides whatever adapter the machine has.
const noAdapter = { VK_DRIVER_FILES: join(scratchFolder(), 'none.json') };

function pathWithConda(script) {
  const folder = writeFiles(scratchFolder(), { conda: `#!${process.execPath}\n${script}` });
  chmodSync(join(folder, 'conda'), 0o755);
  return folder;
}

test('with a working adapter, setup installs nothing', async () => {
  const user = newUser();
  expect(await user.json('setup')).toMatchObject({ installed: false, environment: {} });
  expect(existsSync(join(user.dataDir, 'driver'))).toBe(false);
});

describe.runIf(process.platform === 'linux')('without an adapter', () => {
  test('and without a source, setup exits 3 and says how to get a driver', async () => {
    const { exitCode, stdout, stderr } = await newUser({ ...noAdapter, PATH: scratchFolder() }).run('setup');
    expect(exitCode).toBe(3);
    expect(stdout).toBe('');
    expect(stderr).toMatch(/no source[^]*libvulkan1[^]*micromamba[^]*chromium/);
  });

  test("a source that fails is reported in the source's own words", async () => {
    const PATH = pathWithConda('console.error("the channel is down"); process.exit(1);');
    const { exitCode, stderr } = await newUser({ ...noAdapter, PATH }).run('setup');
    expect(exitCode).toBe(3);
    expect(stderr).toContain('the channel is down');
  });

  test('a driver that does not work is not kept, and does not replace the earlier one', async () => {
    const PATH = pathWithConda(`
      const fs = require('node:fs');
      const lib = process.argv[process.argv.indexOf('--prefix') + 1] + '/lib';
      fs.mkdirSync(lib, { recursive: true });
      for (const file of ['libvulkan_lvp.so', 'libvulkan.so.1']) fs.writeFileSync(lib + '/' + file, 'junk');`);
    const user = newUser({ ...noAdapter, PATH });
    writeFiles(user.dataDir, { 'driver/earlier': '' });
    const { exitCode, stderr } = await user.run('setup');
    expect(exitCode).toBe(3);
    expect(stderr).toContain('does not work here');
    expect(readdirSync(user.dataDir, { recursive: true })).toEqual(['driver', join('driver', 'earlier')]);
  });
});
