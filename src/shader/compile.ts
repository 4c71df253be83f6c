import type { State } from '../api/state.js';
import type { ShaderFile } from '../protocol/shader-file.js';
import { withoutComments } from '../wgsl/comments.js';
import { Mistake } from './mistake.js';

function directives(code: string, keyword: string): string[] {
  const lists = withoutComments(code).matchAll(new RegExp(String.raw`\b${keyword}\s([\w\s,]+);`, 'g'));
  return [...lists].flatMap(([, list = '']) => list.match(/\w+/g) ?? []);
}

/** Skips the row if the device lacks what the shader enables, and throws the compiler's first error with its place. */
export async function requireCompiles(state: State, { code, path }: Pick<ShaderFile, 'code' | 'path'>): Promise<void> {
  for (const name of directives(code, 'enable'))
    state.require((name === 'f16' ? 'shader-f16' : name.replaceAll('_', '-')) as GPUFeatureName);
  const offered = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu?.wgslLanguageFeatures;
  const lacking = directives(code, 'requires').find((name) => offered?.has(name) === false);
  if (lacking) state.skip(`This runtime's WGSL lacks the extension "${lacking}".`);

  const { device } = state;
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const [refusal, { messages }] = await Promise.all([device.popErrorScope(), module.getCompilationInfo()]);
  const error = messages.find(({ type }) => type === 'error');
  if (!error && !refusal) return;
  if (!error?.lineNum) throw new Mistake(path, (error ?? refusal)?.message.trim() ?? '');
  const { lineNum, linePos, length, message } = error;
  const line = code.split('\n')[lineNum - 1] ?? '';
  const marks =
    ' '.repeat(Math.max(0, linePos - 1)) + '^'.repeat(Math.max(1, Math.min(length, line.length - linePos + 1)));
  // The compiler of Firefox and Deno quotes the line by itself.
  const quote = message.includes('┌─') ? [] : [line.replaceAll('\t', ' '), marks];
  const [head, ...notes] = message.trim().split(/\n+/);
  throw new Mistake(`${path}:${lineNum}:${linePos}`, [head, ...quote, ...notes].join('\n'));
}
