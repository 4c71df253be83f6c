import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../../base/errors.js';
import { unescaped } from '../../base/mask-secrets.js';

/** What is captured. `name` is its row's, and `source` is what may be stored and shown of where it is. */
export type Target = { readonly name: string; readonly source: string } & (
  | { readonly kind: 'url'; readonly url: URL }
  /** `rest` is its query and fragment. */
  | { readonly kind: 'file'; readonly path: string; readonly rest: string }
  | { readonly kind: 'script'; readonly path: string }
);

const WEB = /^https?:\/\//i;
const WITHOUT_SCHEME = /^(localhost|[\w.-]+\.localhost|[\d.]+|\[[\da-f:]+\]):\d+([/?#]|$)/i;
const PAGE = /\.html?$/i;
const SCRIPT = /\.[cm]?[jt]s$/i;

/** A page called index has the name of its folder. */
function nameOf(path: string, otherwise: string): string {
  const { name, dir } = parse(path);
  return ((name.toLowerCase() === 'index' ? basename(dir) : name) || otherwise).slice(0, 200);
}

function split(text: string): [path: string, rest: string] {
  const at = existsSync(text) ? -1 : text.search(/[?#]/);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)];
}

const isAddress = (text: string): boolean => WEB.test(text) || WITHOUT_SCHEME.test(text);

/** Whether a command that takes plugins and shaders too should capture this. */
export const isPage = (text: string): boolean => isAddress(text) || PAGE.test(split(text)[0]);

function addressOf(text: string): Target {
  const url = URL.parse(WEB.test(text) ? text : `http://${text}`);
  if (!url) throw new UsageError(`${text} is no valid URL. One looks like http://localhost:5173.`);
  // What follows a semicolon is a parameter too, and may be a session's id.
  const path = url.pathname.replace(/;[^/]*/g, '');
  return { kind: 'url', url, name: nameOf(unescaped(path), url.hostname), source: url.origin + path };
}

export function targetOf(text: string): Target {
  if (isAddress(text)) return addressOf(text);
  const url = /^file:\/\//i.test(text) && URL.parse(text);
  const [given, rest] = url ? [fileURLToPath(url), url.search + url.hash] : split(text);
  const isFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const shown = isFolder ? join(given, 'index.html') : given;
  const path = resolve(shown);
  if (!existsSync(path)) throw new UsageError(`There is no file ${shown}. Name a URL, an HTML file or a Node script.`);
  const names = { name: nameOf(path, basename(dirname(path)) || 'index'), source: basename(path) };
  if (PAGE.test(path)) return { kind: 'file', path, rest, ...names };
  if (SCRIPT.test(path) && rest === '') return { kind: 'script', path, ...names };
  const other = /\.wgsl$/i.test(path) ? ' A compute shader needs no capture: give it to "primbench run".' : '';
  throw new UsageError(`${text} is not a URL, an HTML file or a script (.js, .mjs, .cjs or .ts).${other}`);
}
