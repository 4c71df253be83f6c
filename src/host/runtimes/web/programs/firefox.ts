import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onMac, onWindows } from './places.js';
import { type Program, systemDrivers } from './program.js';

export const PREFERENCES = {
  'dom.webgpu.enabled': true,
  'dom.webgpu.workers.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  'privacy.reduceTimerPrecision': false,
  // No updates, telemetry or other calls home: with no names to look up, it reaches only the site.
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.update.disabledForTesting': true,
  'app.normandy.enabled': false,
  'extensions.update.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'toolkit.telemetry.enabled': false,
  // Nothing may open over the page.
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'termsofuse.bypassNotification': true,
};

const userJs = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);

export const firefox: Program = {
  title: 'Firefox',
  places: [
    'firefox',
    ...['Firefox', 'Firefox Developer Edition', 'Firefox Nightly'].flatMap((edition) => [
      ...onMac(edition, 'firefox'),
      ...onWindows(edition === 'Firefox' ? 'Mozilla Firefox' : edition, 'firefox.exe'),
    ]),
    ...[
      'firefox-devedition',
      'firefox-developer-edition',
      'firefox-nightly',
      '/opt/firefox/firefox',
      '/snap/bin/firefox',
    ],
  ],
  howToGet: 'Install a current Firefox, not the ESR (from conda-forge: micromamba install firefox).',
  drivers: systemDrivers,
  start: (url, profile) => ({
    args: [
      // Started by an administrator, it would hand over to a copy of itself and exit.
      ...(process.platform === 'win32' ? ['--no-deelevate'] : []),
      '--headless',
      '--no-remote',
      '--profile',
      profile,
      pathToFileURL(join(profile, 'start.html')).href,
    ],
    env: { MOZ_CRASHREPORTER_DISABLE: '1', MOZ_CRASHREPORTER_NO_REPORT: '1' },
    files: { 'user.js': userJs.join(''), 'start.html': `<script>location.replace('${url}headless.html')</script>` },
  }),
};
