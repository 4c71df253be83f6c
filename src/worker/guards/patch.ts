type Method = (...args: never[]) => unknown;
type MethodOf<T, Name extends keyof T> = T[Name] extends Method ? T[Name] : never;

/** Wraps a method of one object, and returns the undoing. Dawn accepts no `Proxy` of its objects. */
export function patch<T extends object, Name extends keyof T>(
  target: T,
  name: Name,
  wrap: (original: MethodOf<T, Name>) => MethodOf<T, Name>,
): () => void {
  const own = Object.getOwnPropertyDescriptor(target, name);
  const original = (target[name] as Method).bind(target) as MethodOf<T, Name>;
  Object.defineProperty(target, name, { value: wrap(original), configurable: true, writable: true });
  return () => void (own ? Object.defineProperty(target, name, own) : Reflect.deleteProperty(target, name));
}
