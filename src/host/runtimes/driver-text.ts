/** Letters and digits alone, since each API spells a GPU's name in its own way. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, '');
}

/** A sensor's number. Drivers give "[N/A]" or nothing where they have none. */
export function readingIn(text: string | undefined): number | undefined {
  const value = Number.parseFloat(text ?? '');
  return Number.isFinite(value) ? value : undefined;
}
