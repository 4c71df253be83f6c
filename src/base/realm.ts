import { UsageError } from './errors.js';

type Properties = Map<PropertyKey, PropertyDescriptor | undefined>;

/** An object that all code in a process can reach. */
export interface Commons {
  readonly object: object;
  /** Whether a property must be the same for every realm. */
  isShared?(key: PropertyKey, existed: boolean): boolean;
}

/** What a runtime keeps apart besides the globals. */
export interface Surroundings {
  readonly commons: readonly Commons[];
  enter(): void;
  leave(): void;
}

/** The clock and the reporting of errors are the runner's. */
const RUNNERS_OWN = /^(performance|Performance|console|Error)$/;

const propertiesOf = (object: object): Properties =>
  new Map(Reflect.ownKeys(object).map((key) => [key, Reflect.getOwnPropertyDescriptor(object, key)]));

const isSame = (a?: PropertyDescriptor, b?: PropertyDescriptor): boolean =>
  a && b ? Object.is(a.value, b.value) && a.get === b.get && a.set === b.set : a === b;

/** The built-in namespaces, classes and prototypes, to which code may add as it may to `globalThis`. */
function builtIns(): Commons[] {
  const { navigator } = globalThis as { navigator?: { gpu?: object } };
  const found: Commons[] = [navigator, navigator?.gpu].flatMap((object) => (object ? { object } : []));
  for (const [name, { value } = {}] of propertiesOf(globalThis)) {
    if (typeof name !== 'string' || !/^[A-Z]/.test(name) || RUNNERS_OWN.test(name) || Object(value) !== value) continue;
    found.push({ object: value });
    // The runner wraps a pass's commands when it first sees one, which may be in either realm.
    const isShared: Commons['isShared'] = (_, existed) => existed && name.endsWith('PassEncoder');
    if (value.prototype) found.push({ object: value.prototype, isShared });
  }
  return found;
}

function put(object: object, key: PropertyKey, descriptor: PropertyDescriptor | undefined): boolean {
  return descriptor
    ? Reflect.defineProperty(object, key, descriptor) || Reflect.set(object, key, descriptor.value)
    : Reflect.deleteProperty(object, key) || Reflect.set(object, key, undefined);
}

type Listening = Record<
  'addEventListener' | 'removeEventListener',
  (type: string, listener: object, options?: object) => void
>;

/** Listeners that hear only the events of their own realm's turns. */
function ownListeners(target: EventTarget, isCurrent: () => boolean): Listening {
  const wrappers = new WeakMap<object, (event: Event) => void>();
  const wrapperOf = (listener: object): ((event: Event) => void) => {
    const wrapper =
      wrappers.get(listener) ??
      ((event: Event): void => {
        if (!isCurrent()) return;
        if (typeof listener === 'function') listener.call(target, event);
        else (listener as { handleEvent(event: Event): void }).handleEvent(event);
      });
    wrappers.set(listener, wrapper);
    return wrapper;
  };
  const { addEventListener: add, removeEventListener: remove } = EventTarget.prototype;
  return {
    addEventListener: (type, listener, options) => add.call(target, type, listener && wrapperOf(listener), options),
    removeEventListener: (type, listener, options) =>
      remove.call(target, type, listener && wrapperOf(listener), options),
  };
}

/**
 * The globals of one version of a plugin. They are real properties of the real objects, so every way to reach them
 * works at full speed. They are taken away when another realm is entered, and put back when this one is.
 */
export class Realm {
  static #current: Realm | undefined;
  /** The common objects as they are outside of any realm. */
  static #plain = new Map<object, Commons & { readonly properties: Properties }>();

  readonly #changes = new Map<object, Properties>();
  #hasSetUp = false;

  constructor(private readonly surroundings?: Surroundings) {
    if (!('addEventListener' in globalThis)) return;
    const methods = ownListeners(globalThis as unknown as EventTarget, () => Realm.#current === this);
    this.#changes.set(globalThis, propertiesOf(methods));
  }

  /** Built-ins are too many to search between batches, so that is done after loading and set-up only. */
  enter(toSetUp = false, device?: object): void {
    if (device && !Realm.#plain.has(device))
      Realm.#plain.set(device, { object: device, properties: propertiesOf(device) });
    this.#hasSetUp ||= toSetUp;
    const current = Realm.#current;
    if (current === this) return;
    if (current) current.#leave();
    else {
      const commons = [{ object: globalThis }, ...builtIns(), ...(this.surroundings?.commons ?? [])];
      Realm.#plain = new Map(commons.map((each) => [each.object, { ...each, properties: propertiesOf(each.object) }]));
    }
    for (const [object, changes] of this.#changes) for (const [key, own] of changes) put(object, key, own);
    this.surroundings?.enter();
    Realm.#current = this;
  }

  /** Runs code in this realm, and leaves the process in none. */
  async visit<T>(work: () => Promise<T>): Promise<T> {
    this.enter(true);
    try {
      return await work();
    } finally {
      this.#leave();
    }
  }

  #leave(): void {
    Realm.#current = undefined;
    this.surroundings?.leave();
    const fixed: string[] = [];
    for (const [object, { properties, isShared }] of Realm.#plain) {
      const known = this.#changes.get(object);
      const isSearched = this.#hasSetUp || object === globalThis;
      if (!isSearched && !known) continue;
      const changes: Properties = new Map();
      for (const key of isSearched
        ? new Set([...Reflect.ownKeys(object), ...properties.keys()])
        : (known?.keys() ?? [])) {
        const [own, plain] = [Reflect.getOwnPropertyDescriptor(object, key), properties.get(key)];
        if (isSame(own, plain) || isShared?.(key, plain !== undefined)) continue;
        if (put(object, key, plain)) changes.set(key, own);
        else if (object === globalThis && typeof key === 'string') fixed.push(key);
      }
      if (changes.size > 0) this.#changes.set(object, changes);
      else this.#changes.delete(object);
    }
    this.#hasSetUp = false;
    if (fixed.length === 0) return;
    throw new UsageError(
      `globalThis.${fixed[0]} can be neither changed nor deleted, so BASE and NEW would share it. ` +
        'Define it with "configurable: true" in both.',
    );
  }
}
