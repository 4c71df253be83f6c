import { toggleFlags } from '../../node/dawn.js';
import { onMac, onWindows } from './places.js';
import type { Program } from './program.js';

/** These keep a page from the network. */
export const OFFLINE = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
const QUIET = [
  ...['--no-first-run', '--no-default-browser-check', '--disable-background-networking', '--disable-component-update'],
  ...['--disable-sync', '--disable-extensions', '--disable-breakpad', '--disable-quic'],
];
const GPU: Partial<Record<NodeJS.Platform, string[]>> = {
  // Without these it takes its software adapter, even on a machine with a GPU.
  linux: ['--enable-features=Vulkan', '--use-angle=vulkan', '--disable-vulkan-surface'],
  // There it ignores a page's `powerPreference`, and takes a laptop's integrated GPU.
  win32: ['--force-high-performance-gpu'],
};
// On Windows it would otherwise hand over to a copy of itself, which has no pipes: for an administrator, or as Edge.
const STAY = ['--do-not-de-elevate', '--edge-skip-compat-layer-relaunch'];

export const chrome: Program = {
  title: 'Chrome',
  places: [
    ...['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'chrome', 'chromium-headless-shell'],
    ...['/opt/google/chrome/chrome', '/snap/bin/chromium'],
    ...onMac('Google Chrome'),
    ...onMac('Chromium'),
    ...onWindows('Google', 'Chrome', 'Application', 'chrome.exe'),
    ...onWindows('Chromium', 'Application', 'chrome.exe'),
    // Edge has the same WebGPU, and every Windows has Edge.
    ...['microsoft-edge', 'microsoft-edge-stable', 'msedge', '/opt/microsoft/msedge/msedge'],
    ...onMac('Microsoft Edge'),
    ...onWindows('Microsoft', 'Edge', 'Application', 'msedge.exe'),
  ],
  howToGet: 'Install Chrome, Chromium or Edge (on Debian: apt install chromium).',
  drivers: () => [
    { args: ['--enable-gpu', '--ignore-gpu-blocklist', ...(GPU[process.platform] ?? [])] },
    { args: ['--use-webgpu-adapter=swiftshader'] },
  ],
  start: (url, profile, toggles) => ({
    args: [
      ...['--headless', `--user-data-dir=${profile}`, '--password-store=basic', '--use-mock-keychain', ...QUIET],
      ...OFFLINE,
      ...STAY,
      // The developer features give exact timestamps and the card's name.
      ...['--enable-unsafe-webgpu', '--enable-webgpu-developer-features'],
      ...toggleFlags(toggles).map((flag) => `--${flag}`),
      // The supervisor ends a kernel that hangs, by the row's own time limit.
      '--disable-gpu-watchdog',
      // It refuses to start as root otherwise.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      // This takes the link, keeps the headless shell from ending once the page has loaded, and opens no port.
      '--remote-debugging-pipe',
      'about:blank',
    ],
    env: { CHROME_CONFIG_HOME: profile },
    piped: `${JSON.stringify({ id: 1, method: 'Target.createTarget', params: { url: `${url}headless.html` } })}\0`,
  }),
};
