import type { Benchmark } from '../api/benchmark.js';
import { Realm } from '../base/realm.js';
import type { PluginFailure } from '../plan/plan.js';
import type { Specialization } from '../plan/specialization.js';
import type { Subject } from '../protocol/measurer.js';
import type { RequestOf } from '../protocol/messages.js';
import type { PluginSource } from '../protocol/plugin-source.js';

/** The rows that plugins have registered in a worker. */
export interface Registered {
  readonly specializations: readonly Specialization[];
  readonly failures: readonly PluginFailure[];
}

/** How a runtime loads plugins. */
export interface Loader {
  plan(request: RequestOf<'plan'>): Promise<Registered>;
  /** For a runtime that has more to keep apart than the globals. */
  realmOf?(sources: readonly PluginSource[]): Realm;
}

let instances = 0;

/** One loading of some plugins. Under `ab`, it shares no module and no global with any other. */
export class Instance {
  readonly #others = new Map<string, Instance>();

  private constructor(
    private readonly loader: Loader,
    private readonly request: RequestOf<'plan'>,
    private readonly benchmarks: ReadonlyMap<string, Benchmark>,
    readonly failures: readonly PluginFailure[],
    private readonly realm: Realm | undefined,
  ) {}

  static async load(loader: Loader, request: RequestOf<'plan'>): Promise<Instance> {
    const { sources, selection } = request;
    const isApart = sources.some(({ instance }) => instance !== undefined);
    const realm = isApart ? (loader.realmOf?.(sources) ?? new Realm()) : undefined;
    realm?.enter(true);
    const instance = `worker-${instances++}`;
    const own = isApart ? sources.map((source) => ({ ...source, instance })) : sources;
    // The command has shown that the selection is sound. If it is not so here, each row says why it is missing.
    const plan = await loader
      .plan({ sources: own, selection: { ...selection, shard: undefined } })
      .catch(() => undefined);
    const benchmarks = new Map(plan?.specializations.map(({ id, benchmark }) => [id, benchmark]));
    return new Instance(loader, request, benchmarks, plan?.failures ?? [], realm);
  }

  /** Whether loading it again gives other modules. */
  get isApart(): boolean {
    return this.realm !== undefined;
  }

  /** Loads one of the plugins again. With a key, that is done once. */
  async another(plugin: string | undefined, key?: string): Promise<Instance> {
    const { sources, selection } = this.request;
    const request = {
      sources: sources.filter(({ name }) => name === plugin),
      selection: { ...selection, isLenient: true },
    };
    const other = (key !== undefined && this.#others.get(key)) || (await Instance.load(this.loader, request));
    if (key !== undefined) this.#others.set(key, other);
    return other;
  }

  /** For one set-up of a row. */
  find(id: string): Omit<Subject, 'id'> | undefined {
    const [benchmark, { realm }] = [this.benchmarks.get(id), this];
    let turns = 0;
    return benchmark && { benchmark, onTurn: realm && ((device) => realm.enter(turns++ === 0, device)) };
  }
}
