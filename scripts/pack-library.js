// Fills primitives/dist from the project's build, so that the package and `primbench/primitives` are the same code.
import { execFileSync } from 'node:child_process';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));
execFileSync(process.execPath, ['scripts/prepare.js'], { stdio: ['ignore', 2, 2] });
await rm('primitives/dist', { recursive: true, force: true });
for (const folder of ['dist/primitives/src', 'dist/types/primitives/src']) {
  await cp(folder, 'primitives/dist', { recursive: true });
}
