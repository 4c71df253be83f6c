/** Plugins always get the running copy of these: a second one would have other classes, and load Dawn twice. */
export const sharedPackages = ['primbench', 'webgpu'];

export function isShared(specifier: string): boolean {
  return sharedPackages.some((name) => specifier === name || specifier.startsWith(`${name}/`));
}
