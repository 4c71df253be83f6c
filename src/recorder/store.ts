import { MiB } from '../base/units.js';
import type { DataFile } from '../protocol/capture.js';
import type { RecorderLink } from '../protocol/recorder.js';

/** Whatever is smaller shares a file, because a replay fetches each file by itself. */
const SMALL = MiB / 4;
const PACK_BYTES = 4 * MiB;

/** Some bytes of a file, which has its name once it is saved. */
export class Stored {
  constructor(
    readonly file: DataFile,
    readonly offset: number,
    readonly length: number,
  ) {}
}

/** Sends data to the command's disk, one file at a time. */
export class Store {
  #queue = Promise.resolve();
  #isClosed = false;
  #pack: { file: DataFile; bytes: Uint8Array<ArrayBuffer> } | undefined;

  /** `saved` has the hashes of the files that the command has already. */
  constructor(
    private readonly link: RecorderLink,
    private readonly saved: Set<string>,
  ) {}

  /** `bytes` may change afterwards, unless they are `given` for good. */
  put(bytes: Uint8Array, given?: 'given'): Stored {
    const { length } = bytes;
    if (length >= SMALL) {
      const file = { sha256: '', size: length };
      this.#send(file, given ? (bytes as Uint8Array<ArrayBuffer>) : new Uint8Array(bytes));
      return new Stored(file, 0, length);
    }
    if (this.#pack && this.#pack.file.size + length > PACK_BYTES) this.#sendPack();
    const { file, bytes: pack } = (this.#pack ??= { file: { sha256: '', size: 0 }, bytes: new Uint8Array(PACK_BYTES) });
    const offset = file.size;
    pack.set(bytes, offset);
    file.size += length + (-length & 3);
    return new Stored(file, offset, length);
  }

  /** Resolves when no full file waits. */
  drained(): Promise<void> {
    return this.#queue;
  }

  flush(): Promise<void> {
    this.#sendPack();
    return this.#queue;
  }

  /** Whatever still waits is not sent. */
  close(): void {
    this.#isClosed = true;
  }

  #sendPack(): void {
    if (this.#pack) this.#send(this.#pack.file, this.#pack.bytes.subarray(0, this.#pack.file.size));
    this.#pack = undefined;
  }

  #send(file: DataFile, bytes: Uint8Array<ArrayBuffer>): void {
    this.#queue = this.#queue.then(async () => {
      if (this.#isClosed) return;
      const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
      file.sha256 = Array.from(hash, (byte) => byte.toString(16).padStart(2, '0')).join('');
      if (this.saved.has(file.sha256)) return;
      await this.link.save(file.sha256, bytes);
      this.saved.add(file.sha256);
    });
  }
}
