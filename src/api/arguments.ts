// Plugins run without a type checker, and an argument that is ignored gives a wrong figure in silence.
import { refuseExtra } from '../../primitives/src/support/argument-checks.js';
import { requireKnownKeys } from '../../primitives/src/support/known-keys.js';
import { show } from '../../primitives/src/support/show.js';

/** Throws unless the options are left out, or are an object with only these keys. */
export function requireOptions(of: string, options: unknown, known: readonly string[]): void {
  if (options === undefined || options === null) return;
  if (typeof options !== 'object' || Array.isArray(options) || ArrayBuffer.isView(options)) {
    throw new TypeError(`${of} takes its options as { ${known.join(', ')} }, not ${show(options)}.`);
  }
  requireKnownKeys(options, known, `the options of ${of}`);
}

/** Whether `forEach` or `map` made the call, as in `features.forEach(state.require)`. */
function isCallback([item, key, list]: readonly unknown[]): boolean {
  if (list instanceof Set) return item === key && list.has(item);
  if (list instanceof Map) return list.get(key) === item;
  return Array.isArray(list) && typeof key === 'number' && key in list && list[key] === item;
}

type Method = (...args: never[]) => unknown;

/** Makes the methods of an object refuse more arguments than they have parameters. */
export function withArity<T extends object>(
  owner: string,
  parameters: { readonly [Name in keyof T as T[Name] extends Method ? Name : never]: readonly string[] },
  target: T,
): T {
  for (const [name, names] of Object.entries<readonly string[]>(parameters)) {
    const method = Reflect.get(target, name) as (...args: unknown[]) => unknown;
    Reflect.set(target, name, (...args: unknown[]) => {
      if (args.length === 3 && isCallback(args)) return method(args[0]);
      if (args.length > names.length) refuseExtra(`${owner}.${name}(${names.join(', ')})`, args.slice(names.length));
      return method(...args);
    });
  }
  return target;
}
