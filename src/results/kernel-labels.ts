const SHOWN_DIGITS = 6;

/** The label of a kernel that has no name, or shares its name with another. */
export const withHash = (name: string, shader: string): string => `${name}-${shader.slice(0, SHOWN_DIGITS)}`;

/** The part of a label that an edit to the kernel leaves as it is. */
export function withoutHash({ label, shader }: { readonly label: string; readonly shader: string }): string {
  const suffix = withHash('', shader);
  return label.endsWith(suffix) ? label.slice(0, -suffix.length) : label;
}
