import { ExitCode, PrimbenchError } from '../../base/errors.js';
import type { Machine } from '../../protocol/machine.js';
import { withExactTimestamps } from '../runtimes/node/dawn.js';
import { LocalRuntime } from '../runtimes/web/local.js';
import { chrome, OFFLINE } from '../runtimes/web/programs/chrome.js';
import { locate, type Program } from '../runtimes/web/programs/program.js';
import { RunningProgram } from '../runtimes/web/programs/running.js';
import type { CaptureOptions } from './job.js';

// Without these, a software device is lost when it meets an image, a video or a canvas.
const SOFTWARE_GRAPHICS = [
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
];
// A page goes on behind the terminal, and plays its videos with no click.
const UNATTENDED = [
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--autoplay-policy=no-user-gesture-required',
  '--mute-audio',
];
/** The height of the window's tabs and address bar. */
const TOOLBARS = 140;

/** The adapter that `run --runtime chrome` takes, so that a replay there meets the same one. */
async function findMachine({ runtimePath, dataDir, adapter }: CaptureOptions, signal: AbortSignal): Promise<Machine> {
  const runtime = new LocalRuntime('chrome', runtimePath, dataDir);
  try {
    const { machine, connection } = await runtime.start(adapter, signal);
    await connection.close();
    return machine;
  } finally {
    await runtime.close();
  }
}

/** Starts Chrome on no page, and with the network, which only this command's browser has. */
export async function startBrowser(
  url: URL,
  options: CaptureOptions,
  signal: AbortSignal,
): Promise<{ running: RunningProgram; machine: Machine }> {
  const { headed, viewport, runtimePath, dataDir } = options;
  if (headed && process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    throw new PrimbenchError(
      '--headed needs a display, and this session has none. Leave it out, and choose the frames with --skip.',
      ExitCode.usage,
    );
  const machine = await findMachine(options, signal);
  const added = [
    ...UNATTENDED,
    ...(machine.isSoftware ? SOFTWARE_GRAPHICS : []),
    `--window-size=${viewport[0]},${viewport[1] + TOOLBARS}`,
    // A dev server tends to have a certificate of its own making, or plain HTTP, which has no WebGPU beyond localhost.
    '--allow-insecure-localhost',
    ...(url.protocol === 'http:' && !/(^|\.)localhost$/.test(url.hostname)
      ? [`--unsafely-treat-insecure-origin-as-secure=${url.origin}`]
      : []),
  ];
  // With no surface, Vulkan cannot show a window.
  const dropped = [...OFFLINE, ...(headed ? ['--headless', '--disable-vulkan-surface'] : [])];
  const driver = chrome.drivers(dataDir)[machine.isSoftware ? 1 : 0];
  const program: Program = {
    ...chrome,
    start(...args) {
      const start = chrome.start(...args);
      const all = [...(driver?.args ?? []), ...added, ...start.args];
      return { ...start, piped: undefined, args: all.filter((arg) => !dropped.includes(arg)) };
    },
  };
  return {
    machine,
    running: new RunningProgram(program, locate(chrome, runtimePath), '', { env: driver?.env }, withExactTimestamps()),
  };
}
