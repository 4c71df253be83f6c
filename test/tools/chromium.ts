import { execaSync } from 'execa';
import { chromium } from 'playwright-core';

/** Playwright starts it with its background networking off. */
export const launchChromium = (args = []) =>
  chromium.launch({ executablePath: execaSync('which', ['chromium']).stdout, args });
