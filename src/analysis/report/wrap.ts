import stringWidth from 'string-width';

/** Breaks text into lines of at most `width` columns: after commas where it can, else at spaces. */
export function wrapParts(text: string, width: number): string[] {
  const pieces = text.split(/(?<=, )/).flatMap((part) => (stringWidth(part) > width ? part.split(/(?<= )/) : [part]));
  const lines: string[] = [];
  for (const piece of pieces) {
    const joined = `${lines.at(-1) ?? ''}${piece}`;
    if (lines.length > 0 && stringWidth(joined.trimEnd()) <= width) lines[lines.length - 1] = joined;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}
