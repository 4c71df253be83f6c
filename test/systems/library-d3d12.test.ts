// Wine runs Direct3D 12 on lavapipe, whose threads run in turn. So a barrier that a compiler has lost shows at once.
import { expect, test } from 'vitest';
import { runCalls } from './library/run-calls.js';
import { onWindows } from './wine.js';

const env = {
  WINE_D3D_CONFIG: 'renderer=vulkan',
  // Microsoft's FXC, in place of Wine's own.
  WINEDLLOVERRIDES: `${process.env.WINEDLLOVERRIDES};d3dcompiler_47=n`,
  DENO_WEBGPU_BACKEND: 'dx12',
};
const onDeno = (args) => onWindows('deno', ['run', '--allow-all', '--unstable-webgpu', ...args], { env });

test('every call is right in Deno, through naga and FXC', async () => {
  const { traits } = await runCalls(onDeno, { isPlain: true, lengths: [9001], silentTiles: 3 });
  expect(traits).toMatchObject({ mayUseFxc: true, usualThreads: 64 });
});
