const MASK = '***';
// The second form is a password that holds a / or a #, which its owner forgot to escape.
const USER_INFO = /^((?:@?[^@:]+@)?[a-z][a-z\d+]+:\/+)([^/?#]*|[^/:@[]+:(?!\d+[/?#]).*?)@(?=[^@/?#]*(?:[/?#]|$))/is;
const WITHOUT_SCHEME = /^()(?!npm:|file:)([^/\\@:]+:[^/\\]+)@/;
const PARAMETER = /(?<=[?&])([^=&#]*=)?([^&#]+)/g;
const SECRET_NAME = /token|key|sig|secret|pass|pwd|auth|credential|jwt|session|code/i;
// A path that was made of a URL has one slash left.
const URL_IN_TEXT = /\b(?:https?:\/|(?:git|ssh|ftps?|wss?):\/\/)\S*[^\s.,;:'"`)>]/gi;
const SHORTEST_SECRET = 6;

interface Masking {
  /** Whether the parameter of this name is a secret. By default all are. */
  readonly isSecret?: (name: string) => boolean;
  /** Gets each secret that was masked. */
  readonly found?: string[];
}

/** Where a package comes from, without its user, its password and the values of its query. */
export function maskSource(source: string, { isSecret = () => true, found }: Masking = {}): string {
  if (/^(git\+)?file:|^[/.]/.test(source)) return source;
  const mask = (secret: string): string => (found?.push(secret), MASK);
  const maskParameter = (whole: string, name: string | undefined, value: string): string =>
    isSecret(name ?? '') ? (name ?? '') + mask(value) : whole;
  const [start = '', scheme = '', user] = USER_INFO.exec(source) ?? WITHOUT_SCHEME.exec(source) ?? [];
  // Over HTTP the user's name may be a token. Over SSH it is an account, such as "git".
  const isAccount = /ssh:/i.test(scheme) && !user?.includes(':');
  const head = user && !isAccount ? `${scheme}${mask(user)}@` : start;
  return head + source.slice(start.length).replace(/\?[^#]*/, (query) => query.replace(PARAMETER, maskParameter));
}

export const holdsSecret = (source: string): boolean => maskSource(source) !== source;

/** Any text, without the users and passwords of its URLs, and without the parameters that are named like a secret. */
export function maskUrls(text: string): string {
  return text.replace(URL_IN_TEXT, (url) => maskSource(url, { isSecret: (name) => SECRET_NAME.test(name) }));
}

/** What another program said of these sources. It may quote their secrets outside a URL, or escaped in its own way. */
export function maskOutput(text: string, sources: readonly string[]): string {
  const found: string[] = [];
  for (const source of sources) maskSource(source, { found });
  const spellings = found
    .flatMap((secret) => [secret, ...secret.split(':')])
    .flatMap((secret) => [secret, unescaped(secret), encodeURI(secret), encodeURIComponent(secret)])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  const masked = spellings.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return masked.replace(URL_IN_TEXT, (url) => maskSource(url));
}

/** Unlike `decodeURIComponent`, it leaves a stray % as it is. */
export function unescaped(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? text;
}
