// What a page's errors and requests tell the watcher.
import type { DevTools } from './devtools.js';
import type { Downloads } from './downloads.js';
import { failure } from './endings.js';
import type { Watcher } from './watcher.js';

interface Thrown {
  readonly text: string;
  readonly url?: string;
  readonly lineNumber: number;
  readonly exception?: { readonly description?: string; readonly value?: unknown };
}

interface Request {
  readonly requestId: string;
  readonly type?: string;
}

/** The others are streams, or nothing that a scene is made of. */
const AWAITED = ['Document', 'Script', 'Fetch', 'XHR', 'Image', 'Stylesheet', 'Font'];

/** A response that the page does not read never finishes, so one that has been silent this long counts as over. */
const SILENT_MS = 2000;

function followRequests(devTools: DevTools, downloads: Downloads): void {
  const awaited = new Map<string, NodeJS.Timeout | undefined>();
  const underWay = new Set<string>();
  function set(id: string, isUnderWay: boolean): void {
    clearTimeout(awaited.get(id));
    underWay[isUnderWay ? 'add' : 'delete'](id);
    downloads.set(underWay.size > 0);
  }
  devTools.on('Network.requestWillBeSent', ({ requestId, type = '' }: Request) => {
    if (!AWAITED.includes(type)) return;
    set(requestId, true);
    awaited.set(requestId, undefined);
  });
  for (const event of ['responseReceived', 'dataReceived']) {
    devTools.on(`Network.${event}`, ({ requestId }: Request) => {
      if (!awaited.has(requestId)) return;
      set(requestId, true);
      downloads.received();
      awaited.set(requestId, setTimeout(() => set(requestId, false), SILENT_MS).unref());
    });
  }
  for (const event of ['loadingFinished', 'loadingFailed']) {
    devTools.on(`Network.${event}`, ({ requestId }: Request) => {
      set(requestId, false);
      awaited.delete(requestId);
    });
  }
}

/** `shown` takes out of a text what should not be printed. */
export function followPage(devTools: DevTools, watcher: Watcher, shown: (text: string) => string): void {
  devTools.on('Runtime.exceptionThrown', ({ exceptionDetails }: { exceptionDetails: Thrown }) => {
    const { text, exception, url, lineNumber } = exceptionDetails;
    const said = exception?.description ?? `${text} ${String(exception?.value ?? '')}`;
    watcher.error(shown(url && !said.includes('\n    at ') ? `${said}\n    at ${url}:${lineNumber + 1}` : said));
  });
  devTools.on(
    'Runtime.consoleAPICalled',
    ({ type, args }: { type: string; args: NonNullable<Thrown['exception']>[] }) => {
      if (type === 'error')
        watcher.clue(shown(`It logged: ${args.map((arg) => String(arg.description ?? arg.value)).join(' ')}`));
    },
  );
  devTools.on(
    'Log.entryAdded',
    ({ entry }: { entry: { level: string; source: string; text: string; url?: string } }) => {
      const { level, source, text, url = '' } = entry;
      const isTelling = level === 'error' || source === 'rendering';
      if (isTelling && !url.endsWith('/favicon.ico'))
        watcher.clue(shown(source === 'network' ? `${text}: ${url}` : text));
    },
  );
  devTools.on('Page.javascriptDialogOpening', ({ message }: { message: string }, session) => {
    watcher.clue(shown(`It showed the dialog: ${message}`));
    void devTools.send('Page.handleJavaScriptDialog', { accept: true }, session);
  });
  devTools.on('Inspector.targetCrashed', () =>
    watcher.fail(
      failure(
        'The page crashed in Chrome. It may have run out of memory: keep fewer --frames, or try a smaller workload.',
      ),
    ),
  );
  followRequests(devTools, watcher.downloads);
}
