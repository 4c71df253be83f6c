import type { RecorderLink } from '../protocol/recorder.js';
import type { Command, Resource } from './objects.js';
import { unrecorded } from './patch.js';
import { Queries } from './queries.js';
import { copyBox, copyContents, isReadable, type Staged } from './read-back.js';
import { Store, type Stored } from './store.js';
import { type Box, copiedBlock, isLoaded, PIECE_BYTES } from './texels.js';
import { type Access, accessOfWrite } from './uses.js';

/** What is known of a resource that the take uses. */
export interface Kept {
  /** Without it, the resource itself still holds what it began with. */
  contents?: object[];
  result?: object[];
  isWrittenByCommands?: boolean;
}

function isZero(bytes: Uint8Array): boolean {
  for (let at = 0; at < bytes.length; at++) if (bytes[at] !== 0) return false;
  return true;
}

/**
 * A stretch of one device's queue. What a resource began with is copied only when something is about to change it,
 * and all else is read at the end, a piece at a time.
 */
export class Take {
  readonly steps: object[] = [];
  readonly resources = new Map<Resource, Kept>();
  readonly queries = new Queries();
  /** Two stores, so that what shares a file does not depend on when a read-back arrives. */
  readonly written: Store;
  readonly #read: Store;
  /** The canvases that were drawn to, in order. */
  readonly canvases = new Set<Resource>();
  commandCount = 0;
  /** Of the first call that WebGPU refused. */
  invalid: string | undefined;
  #reading = Promise.resolve();
  #checked: Promise<unknown> = Promise.resolve();
  #isDropped = false;

  /** Where it `holdsSetUp`, what is uploaded into a resource before its first use counts as its contents. */
  constructor(
    readonly device: GPUDevice,
    private readonly holdsSetUp: boolean,
    link: RecorderLink,
    saved: Set<string>,
  ) {
    this.written = new Store(link, saved);
    this.#read = new Store(link, saved);
  }

  submit(commands: Command[], uses: ReadonlyMap<Resource, Access>, call: () => void): void {
    for (const [resource, access] of uses) {
      const kept = this.#use(resource, access);
      if (access !== 'read') kept.isWrittenByCommands = true;
      if (access !== 'read' && resource.isCanvas) this.canvases.add(resource);
    }
    this.#check(call);
    for (const command of commands) this.queries.follow(command);
    this.commandCount += commands.length;
    this.steps.push({ kind: 'submit', commands });
  }

  writeBuffer(buffer: Resource, offset: number, bytes: Uint8Array, call: () => void): void {
    if (this.#isSetUp(buffer)) return call();
    this.#use(buffer, accessOfWrite(buffer, bytes.length));
    this.#check(call);
    this.#noteWrite(buffer, offset, bytes);
  }

  /** Comes before a buffer is mapped for writing, as it cannot be read then. */
  beforeMapping(buffer: Resource): void {
    if (this.resources.has(buffer)) this.#use(buffer, 'write');
  }

  mappedWrite(buffer: Resource, offset: number, bytes: Uint8Array): void {
    if (this.resources.has(buffer)) this.#noteWrite(buffer, offset, bytes);
  }

  /** The texels are read back afterwards, which serves bytes in any layout and external images alike. */
  writeTexture(texture: Resource, box: Box, call: () => void): void {
    if (this.#isSetUp(texture)) return call();
    this.#use(texture, 'write');
    this.#check(call);
    const pieces = [...copyBox(this.device, texture.object as GPUTexture, box)];
    for (const piece of pieces) {
      const { size, bytesPerRow, ...where } = piece.place;
      const rowsPerImage = size[1] / copiedBlock(texture.asTexture?.format ?? '').height;
      const step = {
        kind: 'writeTexture',
        destination: { texture, ...where },
        layout: { bytesPerRow, rowsPerImage },
        size,
      };
      this.steps.push(step);
      this.#later([piece], (_, bytes) => Object.assign(step, { data: this.#read.put(bytes, 'given') }));
    }
  }

  drop(): void {
    this.#isDropped = true;
    this.written.close();
    this.#read.close();
  }

  /** Reads what is left. Nothing may change a resource from now on. */
  async complete(): Promise<void> {
    await this.#checked;
    if (this.invalid !== undefined) return;
    for (const [resource, kept] of this.resources) kept.contents ??= this.#keep(copyContents(resource));
    const results = [...this.resources].filter(
      ([resource, kept]) =>
        kept.isWrittenByCommands && isReadable(resource) && !this.queries.unrepeatable.has(resource),
    );
    // Depth and samples are large, and a picture that is made from them shows their faults too.
    const plain = results.filter(([{ asTexture }]) => !asTexture || !isLoaded(asTexture));
    for (const [resource, kept] of plain.some(([{ asTexture }]) => asTexture) ? plain : results)
      kept.result = this.#keep(copyContents(resource));
    await this.#reading;
    await this.#read.flush();
  }

  #isSetUp(resource: Resource): boolean {
    return this.holdsSetUp && !this.resources.has(resource);
  }

  #use(resource: Resource, access: Access): Kept {
    let kept = this.resources.get(resource);
    if (!kept) {
      const needsNone = access === 'replace' || resource.isBlank || resource.holdsTimes || !isReadable(resource);
      if (resource.holdsTimes) this.queries.unrepeatable.add(resource);
      kept = needsNone ? { contents: [] } : {};
      this.resources.set(resource, kept);
    }
    if (access !== 'read') kept.contents ??= this.#keep([...copyContents(resource)]);
    return kept;
  }

  #noteWrite(buffer: Resource, offset: number, bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      const data = this.written.put(bytes.subarray(at, at + PIECE_BYTES));
      this.steps.push({ kind: 'writeBuffer', buffer, offset: offset + at, data });
    }
  }

  #check(call: () => void): void {
    this.device.pushErrorScope('validation');
    try {
      call();
    } finally {
      const popped = unrecorded(() => this.device.popErrorScope()).catch(() => null);
      this.#checked = this.#checked.then(async () => (this.invalid ??= (await popped)?.message));
    }
  }

  /** The list fills as the pieces arrive. */
  #keep(copies: Iterable<Staged>): object[] {
    const pieces: { data: Stored }[] = [];
    this.#later(
      copies,
      (place, bytes) => isZero(bytes) || pieces.push({ ...place, data: this.#read.put(bytes, 'given') }),
    );
    return pieces;
  }

  #later(copies: Iterable<Staged>, take: (place: object, bytes: Uint8Array) => void): void {
    this.#reading = this.#reading.then(async () => {
      for (const { place, read, discard } of copies) {
        if (this.#isDropped) discard();
        else take(place, await read());
        await this.#read.drained();
      }
    });
    // `complete` reports a failure.
    this.#reading.catch(() => {});
  }
}
