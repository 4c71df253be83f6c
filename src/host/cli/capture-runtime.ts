import { dirname } from 'node:path';
import { isPage } from '../capture/target.js';
import { captureAt } from '../discovery/sources.js';
import type { RuntimeFlags } from './open-runtime.js';

async function isFromChrome(file: string): Promise<boolean> {
  if (isPage(file)) return true;
  const path = captureAt(file);
  if (path === undefined) return false;
  return (await import('../discovery/capture/read.js')).readCapture(dirname(path)).capture.runtime === 'chrome';
}

/** Whether these files, with no `--runtime`, are best run in Chrome. Only there can a replay of a page be exact. */
export async function belongsInChrome(
  flags: RuntimeFlags & { adapter?: string },
  files: readonly string[],
): Promise<boolean> {
  // Each runtime has its own names for adapters.
  const namesAdapter = !/^(software|hardware|)$/i.test(flags.adapter ?? '');
  if (flags.runtime !== undefined || namesAdapter || files.length === 0) return false;
  for (const file of files) if (!(await isFromChrome(file))) return false;
  const [{ locate }, { chrome }] = await Promise.all([
    import('../runtimes/web/programs/program.js'),
    import('../runtimes/web/programs/chrome.js'),
  ]);
  try {
    return Boolean(locate(chrome, flags['runtime-path']));
  } catch {
    return false;
  }
}
