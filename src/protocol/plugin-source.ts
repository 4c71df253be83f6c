/** Where a plugin is loaded from. Plain data, so that the worker can load the same list again. */
export interface PluginSource {
  readonly kind: 'built-in' | 'package' | 'file';
  /** What messages call it until it has loaded: a folder's name, a package's name, or the path as typed. */
  readonly label: string;
  /** The plugin's own name, once it has loaded. */
  readonly name?: string;
  /** The module or, for a package, its folder. */
  readonly path: string;
  /** Where its compiled TypeScript may be kept. */
  readonly cache?: string;
  /** Of a snapshot, whose path is a bundle for Node. */
  readonly origin?: Origin;
  /** Of a snapshot. Its modules, and the packages that they import, are evaluated once for each value. */
  readonly instance?: string;
  /** Why a snapshot could not be made. */
  readonly problem?: string;
}

/** The files of a revision, in a folder of their own. */
export interface Checkout {
  /** The working tree. */
  readonly root: string;
  readonly copy: string;
  /** Copies of it with the revision's own dependencies installed, by the folder of their project in `copy`. */
  installs?: Readonly<Record<string, string>>;
}

/** One version of a plugin's files. */
export interface Origin {
  readonly entry: string;
  /** That the entry is in. */
  readonly checkout?: Checkout;
  /** For a BASE that is a copy of NEW's folder: the two folders. */
  readonly twin?: Checkout;
  /** For a shader or a capture that `--base` names: the one that is NEW, whose name it takes so that their rows pair. */
  readonly successor?: string;
  /** For a capture: its shaders as they were captured, and not as they stand. */
  readonly isAsCaptured?: boolean;
  /** The command's. */
  readonly workingFolder: string;
  /** A tree of primbench's own source, whose library it gets in place of the running one. */
  readonly library?: string;
}
