import { execaNode } from 'execa';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { amdFile, result } from './results.js';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const peers = (cwd, ...args) =>
  execaNode(inProject('benchmarks/peers.js'), ['--dir', '.', ...args], { cwd, reject: false, env: { NO_COLOR: '1' } });

/** A result of the CUDA program, from `[meta, nanoseconds]`. */
export function cubFile(rows, items = 2 ** 24, packed = false) {
  const file = amdFile(rows.map(([meta, ns]) => [meta, (items / ns) * 1e9]));
  for (const each of file.specializations) Object.assign(each, { items, verified: true });
  return JSON.stringify({ ...file, context: { ...file.context, custom_settings: { packed } } });
}

/** Saves our rows and CUB's file as a comparison does. */
export function save(folder, ours, cub?, edit?) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'primbench.json'), JSON.stringify(result(ours, edit)));
  if (cub) writeFileSync(join(folder, 'cub.json'), cub);
  return folder;
}

/** The cells of each line under a heading of the terminal's output. */
export function tableOf(stdout, title) {
  const blocks = stdout.split('\n\n');
  const table = blocks.slice(blocks.indexOf(title) + 1).find((block) => block.includes('\n'));
  return table.split('\n').map((line) => line.trim().split(/ {2,}/));
}
