import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Program, systemDrivers } from './program.js';

export const deno: Program = {
  title: 'Deno',
  places: ['deno', join(homedir(), '.deno', 'bin', 'deno')],
  howToGet: 'Install Deno 2 (from conda-forge: micromamba install deno).',
  drivers: systemDrivers,
  start(url, profile) {
    const { host } = new URL(url);
    const rights = ['--no-prompt', `--allow-net=${host}`, `--allow-import=${host}`];
    return {
      args: ['run', '--unstable-webgpu', '--quiet', '--no-config', '--no-lock', ...rights, join(profile, 'start.js')],
      files: { 'start.js': `import '${url}headless.js';\n` },
      isConsole: true,
      // Left to itself it would also take OpenGL, on which WebGPU is not complete.
      env: {
        DENO_WEBGPU_BACKEND: 'vulkan,metal,dx12',
        DENO_DIR: profile,
        DENO_NO_UPDATE_CHECK: '1',
        NO_COLOR: '1',
        NO_PROXY: '127.0.0.1',
      },
    };
  },
};
