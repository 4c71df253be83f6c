import { execa } from 'execa';
import { fileURLToPath } from 'node:url';

/** How a Windows program names a file of Linux. */
export const windowsPath = (path) =>
  (path.startsWith(`${process.env.WINEPREFIX}/drive_c/`)
    ? `C:${path.slice(`${process.env.WINEPREFIX}/drive_c`.length)}`
    : `Z:${path}`
  ).replaceAll('/', '\\');

const PIPES = windowsPath(fileURLToPath(new URL('pipes.js', import.meta.url)));

/** Runs `node`, `deno`, `git` or any other program for Windows. It takes execa's options, and a failure does not reject. */
export const onWindows = (program, args, options = {}) =>
  execa('wine', ['node.exe', PIPES, program, ...args], { stdin: 'ignore', reject: false, ...options });
