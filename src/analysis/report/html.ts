import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { PageData } from './page/data.js';
import { safeLines, safeText, unicodeEscape } from './text.js';

/** A compiler's message needs its line breaks. All other text stays on one line. */
const inert = (key: string, value: unknown): unknown =>
  typeof value === 'string' ? (key === 'reason' ? safeLines : safeText)(value) : value;

const asset = (name: string): Promise<string> => readFile(new URL(`../../../page/${name}`, import.meta.url), 'utf8');

/** One page that needs no network. Users' text reaches it only as JSON, and its policy lets no other script run. */
export async function formatHtml(page: PageData): Promise<string> {
  const [script, style] = await Promise.all([asset('main.js'), asset('style.css')]);
  const digest = createHash('sha256').update(script).digest('base64');
  const data = JSON.stringify(page, inert).replaceAll('<', unicodeEscape);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${digest}'">
<title>primbench report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report is drawn by JavaScript. For plain text, use --format markdown.</noscript>
<script type="application/json" id="data">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}
