import { UsageError } from '../../base/errors.js';
import { unescaped } from '../../base/mask-secrets.js';
import type { DevTools } from './devtools.js';

interface Request {
  readonly requestId: string;
}

/** A page whose own address has credentials may not fetch its files, so they are given when the server asks. */
function logIn(devTools: DevTools, session: string, { origin, username, password }: URL): void {
  const credentials = { response: 'ProvideCredentials', username: unescaped(username), password: unescaped(password) };
  const answered = new Set<string>();
  devTools.on(
    'Fetch.requestPaused',
    ({ requestId }: Request) => void devTools.send('Fetch.continueRequest', { requestId }, session),
  );
  devTools.on('Fetch.authRequired', ({ requestId, authChallenge }: Request & { authChallenge: { origin: string } }) => {
    const isDue = authChallenge.origin === origin && !answered.has(requestId);
    answered.add(requestId);
    const authChallengeResponse = isDue ? credentials : { response: 'CancelAuth' };
    void devTools.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }, session);
  });
  void devTools.send('Fetch.enable', { handleAuthRequests: true, patterns: [{ urlPattern: `${origin}/*` }] }, session);
}

/** Loads a page, or throws why it cannot be. `source` is what messages call it. */
export async function open(devTools: DevTools, session: string, url: URL, source: string): Promise<void> {
  if (url.username || url.password) logIn(devTools, session, url);
  const statuses = new Map<string, number>();
  devTools.on('Network.responseReceived', (event: Request & { type: string; response: { status: number } }) => {
    if (event.type === 'Document') statuses.set(event.requestId, event.response.status);
  });
  const { href } = Object.assign(new URL(url), { username: '', password: '' });
  const opened = await devTools.send<{ errorText?: string; loaderId?: string }>(
    'Page.navigate',
    { url: href },
    session,
  );
  const { errorText, loaderId = '' } = opened ?? {};
  const status = statuses.get(loaderId) ?? 0;
  if (status === 401 || /AUTH_CREDENTIALS/.test(errorText ?? ''))
    throw new UsageError(`${source} asks for a login. Put the right USER:PASSWORD@ before the host's name in the URL.`);
  if (status >= 400)
    throw new UsageError(`The server answered ${source} with the status ${status}. Check the address.`);
  if (!errorText) return;
  if (/REFUSED/.test(errorText))
    throw new UsageError(`No server answers at ${url.origin}. Start it, or check the port.`);
  throw new UsageError(`${source} could not be opened: ${errorText}. Check the address, and that a browser shows it.`);
}
