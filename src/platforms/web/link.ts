import { sleep } from '../../base/sleep.js';
import { type Calls, POLL_MS, RETRY_MS } from '../../protocol/link.js';

/** A page cannot tell a command that has ended from a network that is down, except by how long it lasts. */
export type Reach = 'reached' | 'cut' | 'doubtful';

/** The server has said no, in words for the visitor. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const DOUBT_MS = 15_000;
const GIVE_UP_MS = 10 * 60_000;
const GIVEN_UP = 'The command has ended, or is out of reach. If its terminal is still waiting, reload this page.';

/** The visitor's calls to the command. It is long polling, because iOS Safari refuses wss under a self-signed certificate. */
export class Link {
  #isClosed = false;

  constructor(
    readonly site: URL,
    private readonly onReach: (reach: Reach) => void = () => {},
  ) {}

  /** Tries until the server answers. Only the pauses count towards giving up, so a frozen page loses none of its time. */
  async call<Name extends keyof Calls>(name: Name, body: Calls[Name]): Promise<unknown> {
    for (let waitedMs = 0; waitedMs < GIVE_UP_MS && !this.#isClosed;) {
      try {
        const answer = await this.#post(name, body);
        this.#tell('reached');
        return answer;
      } catch (error) {
        if (error instanceof Refused) throw error;
      }
      const [reach, pauseMs] = waitedMs < DOUBT_MS ? (['cut', RETRY_MS] as const) : (['doubtful', POLL_MS] as const);
      this.#tell(reach);
      await sleep(pauseMs);
      waitedMs += pauseMs;
    }
    throw new Error(GIVEN_UP);
  }

  /** A call that is under way is not tried again. */
  close(): void {
    this.#isClosed = true;
  }

  #tell(reach: Reach): void {
    if (!this.#isClosed) this.onReach(reach);
  }

  async #post<Name extends keyof Calls>(name: Name, body: Calls[Name]): Promise<unknown> {
    // A network that has gone may never say so.
    const signal = AbortSignal.timeout(POLL_MS * (name === 'tell' ? 12 : 4));
    const response = await fetch(new URL(name, this.site), { method: 'POST', body: JSON.stringify(body), signal });
    if (response.status >= 400 && response.status < 500) throw new Refused(await response.text(), response.status);
    return response.json();
  }
}
