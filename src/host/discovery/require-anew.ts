import Module from 'node:module';

interface Loader {
  readonly _cache: Record<string, Module | undefined>;
  _resolveFilename(request: string, parent: Module): string;
  _load(request: string, parent?: Module | null, ...rest: unknown[]): unknown;
}

const loader = Module as unknown as Loader;
let isInstalled = false;

/**
 * An `import` puts a CommonJS module into the cache before it has run. If another version has made the same `require`
 * earlier, Node takes a short cut, mistakes that entry for a circle, and gives empty exports. Without a parent it does not.
 */
export function allowRequiringAnew(): void {
  if (isInstalled) return;
  isInstalled = true;
  const load = loader._load.bind(loader);
  loader._load = (request, parent, ...rest) => {
    const file = parent ? unloadedFile(request, parent) : undefined;
    return file ? load(file, null, ...rest) : load(request, parent, ...rest);
  };
}

function unloadedFile(request: string, parent: Module): string | undefined {
  try {
    const file = loader._resolveFilename(request, parent);
    return loader._cache[file]?.loaded === false ? file : undefined;
  } catch {
    return undefined; // The load itself says what is wrong.
  }
}
