import { toggleFlags } from '../../node/dawn.js';
import type { Program } from './program.js';

/** These keep a page from the network. */
export const OFFLINE = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
const QUIET = [
  ...['--no-first-run', '--no-default-browser-check', '--disable-background-networking', '--disable-component-update'],
  ...['--disable-sync', '--disable-extensions', '--disable-breakpad', '--disable-quic'],
];
// Without these it takes its software adapter, even on a machine with a GPU.
const LINUX_GPU = ['--enable-features=Vulkan', '--use-angle=vulkan', '--disable-vulkan-surface'];

export const chrome: Program = {
  title: 'Chrome',
  places: [
    ...['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'chrome', 'chromium-headless-shell'],
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  ],
  howToGet: 'Install Chrome or Chromium (on Debian: apt install chromium).',
  drivers: () => [
    { args: ['--enable-gpu', '--ignore-gpu-blocklist', ...(process.platform === 'linux' ? LINUX_GPU : [])] },
    { args: ['--use-webgpu-adapter=swiftshader'] },
  ],
  start: (url, profile, toggles) => ({
    args: [
      ...['--headless', `--user-data-dir=${profile}`, '--password-store=basic', '--use-mock-keychain', ...QUIET],
      ...OFFLINE,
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
    // A file would not do: a snap has a temporary folder of its own.
    piped: `${JSON.stringify({ id: 1, method: 'Target.createTarget', params: { url: `${url}headless.html` } })}\0`,
  }),
};
