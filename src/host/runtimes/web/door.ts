import { randomBytes } from 'node:crypto';
import type { Calls } from '../../../protocol/link.js';

/** The request does not come from the visitor, or comes from a page that has been replaced. */
export class NotSeated extends Error {}

const newPass = (): string => randomBytes(12).toString('base64url');

/** Lets the first browser in. Another takes its place only with a pass, which only the terminal is shown. */
export class Door {
  #admitted: Pick<Calls['join'], 'visitor' | 'device'> | undefined;
  #pass = newPass();

  constructor(private readonly onKnock?: (pass: string) => void) {}

  admit({ visitor, device, pass }: Calls['join']): void {
    const first = (this.#admitted ??= { visitor, device });
    if (visitor === first.visitor) return;
    if (device !== first.device) {
      throw new NotSeated(
        'This run measures another browser or GPU, and their figures must not mix. To measure this one, start the command again.',
      );
    }
    if (pass !== this.#pass) {
      this.onKnock?.(this.#pass);
      throw new NotSeated(
        'This run was started in another browser or private window. The terminal now shows a link that moves it here.',
      );
    }
    [this.#admitted, this.#pass] = [{ visitor, device }, newPass()];
  }
}
