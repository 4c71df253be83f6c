import { chmodSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { newProfile } from '../../src/host/runtimes/web/programs/places.js';
import { scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';

afterEach(() => vi.unstubAllEnvs());

/** Finds a program among these files of a home folder. Those of this machine do not count. */
async function find(name, ...files) {
  const home = writeFiles(scratchFolder(), Object.fromEntries(files.map((file) => [file, ''])));
  for (const file of files) chmodSync(join(home, file), 0o755);
  const folders = { HOME: '', USERPROFILE: '', PATH: 'bin', LOCALAPPDATA: 'Local', 'ProgramFiles(x86)': 'x86' };
  for (const [variable, folder] of Object.entries(folders)) vi.stubEnv(variable, join(home, folder));
  vi.resetModules();
  const { [name]: program } = await import(`../../src/host/runtimes/web/programs/${name}.ts`);
  const { locate } = await import('../../src/host/runtimes/web/programs/program.js');
  const places = program.places.filter((place) => place.startsWith(home) || !/[\\/]/.test(place));
  return locate({ ...program, places }).slice(home.length + 1);
}

const EDGE = 'x86/Microsoft/Edge/Application/msedge.exe';

it.skipIf(process.platform === 'win32').each([
  ['chrome', 'Local/Google/Chrome/Application/chrome.exe', EDGE],
  ['chrome', EDGE],
  ['chrome', 'Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge'],
  ['chrome', 'bin/chromium', 'bin/microsoft-edge'],
  ['chrome', 'bin/microsoft-edge'],
  ['firefox', 'Local/Mozilla Firefox/firefox.exe'],
  ['firefox', 'Applications/Firefox Nightly.app/Contents/MacOS/firefox'],
  ['deno', '.deno/bin/deno'],
])('finds %s at %s', async (name, ...files) => {
  expect(await find(name, ...files)).toBe(files[0]);
});

it.runIf(process.platform === 'linux')('puts a profile where a socket fits, and where a snap sees it', () => {
  const home = writeFiles(scratchFolder(), { firefox: '#!/bin/sh\nexec /snap/bin/firefox "$@"\n' });
  vi.stubEnv('HOME', home);
  vi.stubEnv('TMPDIR', '/scratch');
  expect(dirname(newProfile(process.execPath))).toBe('/scratch');
  vi.stubEnv('TMPDIR', `/scratch/${'é'.repeat(20)}`);
  expect(dirname(newProfile(process.execPath))).toBe('/tmp');
  expect(dirname(newProfile(join(home, 'firefox')))).toBe(join(home, 'snap/firefox/common'));
});
