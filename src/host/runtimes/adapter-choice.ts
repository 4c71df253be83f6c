export const KINDS = ['hardware', 'software'];

/** The names that `--adapter TEXT` stands for. "RTX 4070" means that card, and not an "RTX 4070 Ti" beside it. */
export function namesMatching(names: readonly string[], text: string): string[] {
  const wanted = text.toLowerCase();
  const tests = [
    (name: string) => name === wanted,
    (name: string) => name.endsWith(wanted),
    (name: string) => name.includes(wanted),
  ];
  return tests.map((test) => names.filter((name) => test(name.toLowerCase()))).find(({ length }) => length > 0) ?? [];
}

export function noMatch(choice: string | undefined, names: readonly string[]): string {
  return `No adapter matches --adapter ${JSON.stringify(choice ?? '')}. There is only: ${names.join('; ')}.`;
}
