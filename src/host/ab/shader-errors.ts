import { relative } from 'node:path';
import type { Ending, ShaderMistakes } from '../../protocol/ending.js';
import { readText } from '../files/read-text.js';

interface File {
  readonly path: string;
  readonly lines: readonly string[];
}

/** So many lines on either side tell equal lines apart. */
const REACH = 30;
const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/**
 * Where a line of a shader is written. The shader may be a file, several joined, or a string in a script, so it is
 * found by its text. A line that was filled in by `${}` is found between its neighbours.
 */
function placeOf(code: readonly string[], line: number, files: readonly File[]): [File, number] | undefined {
  const found = files.flatMap((file) =>
    file.lines.flatMap((own, at) => {
      const fits = (step: number): boolean => {
        const [wanted, written] = [code[line + step]?.trim(), file.lines[at + step]];
        return wanted !== undefined && written !== undefined && (wanted ? written.includes(wanted) : !written.trim());
      };
      if (!fits(0) && !(own.includes('${') && fits(-1) && fits(1))) return [];
      const steps = Array.from({ length: 2 * REACH + 1 }, (_, index) => index - REACH).filter(fits);
      return { file, at, score: steps.reduce((sum, step) => sum + (code[line + step]?.trim().length ?? 0), 0) };
    }),
  );
  const [best, second] = found.sort((a, b) => b.score - a.score);
  return best && best.score !== second?.score ? [best.file, best.at] : undefined;
}

function describe({ code, messages }: ShaderMistakes, files: readonly File[]): string | undefined {
  const lines = linesOf(code);
  const places = messages.map(({ line }) => placeOf(lines, line - 1, files));
  if (!places[0]) return undefined;
  const texts = messages.map(({ type, line, column, length, message }, index) => {
    const [file, at = 0] = places[index] ?? [];
    const whole = lines[line - 1] ?? '';
    const text = whole.trim();
    const offset = Math.max(0, column - 1 - whole.indexOf(text));
    const start = file?.lines[at]?.indexOf(text) ?? -1;
    const place = file ? `${relative('', file.path)}:${at + 1}${start < 0 ? '' : `:${start + offset + 1}`}: ` : '';
    const marks = ' '.repeat(offset) + '^'.repeat(Math.max(1, Math.min(length, text.length - offset)));
    const [head, ...rest] = message.trim().split(/\n+/);
    // The compiler of Firefox and Deno quotes the line by itself, under a place that names no file.
    const notes = rest.filter((note) => !note.includes('┌─'));
    const quote = text && notes.length === rest.length ? [`  ${text}`, `  ${marks}`] : [];
    return [`${place}${type}: ${head}`, ...quote, ...notes].join('\n');
  });
  return texts.join('\n');
}

/** Has a row whose shader does not compile name the file and the line, if one of these files has them. */
export async function withShaderPlace(ending: Ending, paths: readonly string[]): Promise<Ending> {
  if (ending.status !== 'failed' || !ending.shader) return ending;
  const read = async (path: string): Promise<File> => ({ path, lines: linesOf(await readText(path).catch(() => '')) });
  const files: File[] = [];
  for (const path of new Set(paths))
    if (/\.(w[ge]sl|txt|html?|[cm]?[jt]sx?)$/i.test(path)) files.push(await read(path));
  return { ...ending, reason: describe(ending.shader, files) ?? ending.reason };
}
