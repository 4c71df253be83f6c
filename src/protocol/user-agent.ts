/** The program that measures, as a result records it. */
export interface RuntimeRecord {
  readonly name: string;
  readonly version: string;
  /** For `remote`: the visitor's. */
  readonly browser?: string;
}

// Each of them also claims to be those after it.
const PRODUCTS: readonly (readonly [name: string, pattern: RegExp])[] = [
  ['deno', /Deno\/([\d.]+)/],
  ['firefox', /Firefox\/([\d.]+)/],
  ['edge', /Edg\w*\/([\d.]+)/],
  ['quest', /OculusBrowser\/([\d.]+)/],
  ['chrome', /Chrome\/([\d.]+)/],
  // On iOS every browser is Safari underneath.
  ['safari', /AppleWebKit/],
];

export function runtimeOf(userAgent: string): RuntimeRecord {
  for (const [name, pattern] of PRODUCTS) {
    const match = pattern.exec(userAgent);
    if (match)
      return { name, version: (match[1] ?? /Version\/([\d.]+)/.exec(userAgent)?.[1] ?? '').replace(/(\.0)+$/, '') };
  }
  return { name: 'unknown', version: '' };
}

export const isPhone = (userAgent: string): boolean => /Mobile|Android|OculusBrowser/.test(userAgent);

export function compilerOf({ name, browser = name }: RuntimeRecord): string {
  if (['deno', 'firefox'].includes(browser)) return 'naga';
  return ['node', 'chrome', 'edge', 'quest'].includes(browser) ? 'tint' : '';
}
