// Control characters, line separators, and the marks that reorder the text around them.
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Users' text on one line, with whatever a terminal would obey spelled out: `\n`, `\u001b`. */
export function safeText(text: string): string {
  return text.replace(UNSAFE, (character) => SHORT[character] ?? unicodeEscape(character));
}

/** As `safeText`, but line breaks and tabs stay: for messages and reasons. */
export function safeLines(text: string): string {
  return text.replace(/[^\n\t]+/g, (part) => safeText(part));
}

/** `1 row`, `2 rows` */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function untouchedWarning(path: string): string {
  return `Nothing was measured, so ${path} still holds an earlier run.`;
}

/** A path as it is typed into a shell. */
export function shellWord(text: string): string {
  return /^[\w./\\:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
