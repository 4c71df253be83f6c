import { execa } from 'execa';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { executable, scratchFolder } from '../support/cli.js';
import { newUser, writeFiles } from '../support/plugins.js';

test.skipIf(process.platform === 'win32')('the guide, followed as written, ends with an installed plugin', async () => {
  const blocks = readFileSync('docs/guides/plugins.md', 'utf8').matchAll(
    /(?:Save this as `(.+)`:\n\n)?```(\w+)\n([^]*?)```/g,
  );
  const steps = [...blocks]
    .filter(([, , language]) => language !== 'text')
    .map(([, file, , text]) => (file ? `cat > ${file} <<'END'\n${text}END` : text));
  const bin = writeFiles(scratchFolder(), { primbench: `#!/bin/sh\nexec "${process.execPath}" "${executable}" "$@"` });
  chmodSync(join(bin, 'primbench'), 0o755);
  const user = newUser();
  const env = { PRIMBENCH_DATA_DIR: user.dataDir, PATH: bin + delimiter + process.env.PATH };

  await execa('sh', ['-ec', steps.join('\n')], { cwd: user.cwd, env, stdin: 'ignore' });

  const { specializations } = JSON.parse(readFileSync(join(user.cwd, 'results.json'), 'utf8'));
  expect(specializations.map(({ verified }) => verified)).toEqual([true, true, true]);
  expect(await user.json('plugins')).toMatchObject([{ name: 'my-plugin', source: expect.stringMatching(/\.tgz$/) }]);
});
