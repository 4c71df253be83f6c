import { OverMemoryLimit } from '../row/errors.js';

export type Resource = GPUBuffer | GPUTexture | GPUQuerySet;

const mebibytes = (bytes: number): string => `${Number((bytes / 2 ** 20).toPrecision(6))} MiB`;

/** What a row has made, and not destroyed. */
interface Holding {
  bytes: number;
  most: number;
}

interface Entry {
  readonly bytes: number;
  readonly serial: number;
  owner: Set<Resource>;
  holding?: Holding;
}

/** The resources that rows have made, and their bytes. Drivers allocate lazily, so only counting keeps a limit. */
export class MemoryLedger {
  #bytes = 0;
  #keptBytes = 0;
  #made = 0;
  readonly #entries = new WeakMap<Resource, Entry>();
  readonly #holdings = new WeakMap<Set<Resource>, Holding>();

  /** Why this many more bytes do not fit, if they do not. */
  refusal(bytes: number, limit: number): OverMemoryLimit | undefined {
    const total = this.#bytes + bytes;
    if (total <= limit) return undefined;
    const kept = this.#keptBytes > 0 ? ` Of that, ${mebibytes(this.#keptBytes)} are kept beyond their rows.` : '';
    return new OverMemoryLimit(
      `It needs at least ${mebibytes(total)} of memory, and --max-memory is ${mebibytes(limit)}.${kept}`,
    );
  }

  get bytes(): number {
    return this.#bytes;
  }

  add(resource: Resource, bytes: number, owner: Set<Resource>): void {
    const entry = { bytes, owner, serial: ++this.#made };
    this.#entries.set(resource, entry);
    owner.add(resource);
    this.#bytes += bytes;
    this.#hold(entry);
  }

  mostHeldBy(row: Set<Resource>): number {
    return this.#holdings.get(row)?.most ?? 0;
  }

  /** The bytes of those resources that other rows have made, as for a library's pool. */
  borrowedBy(row: Set<Resource>, used: Iterable<Resource>): number {
    const entries = [...used].flatMap((resource) => this.#entries.get(resource) ?? []);
    return entries.reduce((sum, { bytes, owner }) => sum + (owner === row ? 0 : bytes), 0);
  }

  /** The row is done with it. How long it then waits for a submit depends on the batch, which is not the row's doing. */
  letGo(resource: Resource): void {
    const entry = this.#entries.get(resource);
    if (!entry?.holding) return;
    entry.holding.bytes -= entry.bytes;
    entry.holding = undefined;
  }

  #hold(entry: Entry): void {
    const holding = (entry.holding = this.#holdings.get(entry.owner) ?? { bytes: 0, most: 0 });
    holding.bytes += entry.bytes;
    holding.most = Math.max(holding.most, holding.bytes);
    this.#holdings.set(entry.owner, holding);
  }

  /** Its place in the order in which they were made. */
  serialOf(resource: Resource): number {
    return this.#entries.get(resource)?.serial ?? 0;
  }

  remove(resource: Resource): void {
    this.keep(resource);
    const bytes = this.#entries.get(resource)?.bytes ?? 0;
    [this.#bytes, this.#keptBytes] = [this.#bytes - bytes, this.#keptBytes - bytes];
    this.#entries.delete(resource);
  }

  /** Gives a resource that counts already to another row. */
  pass(resource: Resource, owner: Set<Resource>): void {
    const entry = this.#entries.get(resource);
    if (!entry) return;
    entry.owner.delete(resource);
    entry.owner = owner.add(resource);
    this.#hold(entry);
  }

  /** Takes a resource from its row. It goes on counting until it is destroyed. */
  keep(resource: Resource): void {
    const entry = this.#entries.get(resource);
    if (entry?.owner.delete(resource)) this.#keptBytes += entry.bytes;
  }
}
