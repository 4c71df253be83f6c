export const ExitCode = { failed: 1, usage: 2, noAdapter: 3, interrupted: 130 } as const;

/** A problem that the user can put right. Its message gives the cause and the fix, and is shown without a stack. */
export class PrimbenchError extends Error {
  constructor(
    message: string,
    readonly exitCode: number,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** Bad usage or bad input. */
export class UsageError extends PrimbenchError {
  constructor(message: string) {
    super(message, ExitCode.usage);
  }
}

/** There is no adapter, or no runtime to ask for one. */
export const noAdapter = (...lines: string[]): PrimbenchError =>
  new PrimbenchError(lines.join('\n'), ExitCode.noAdapter);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Interrupted extends PrimbenchError {
  constructor(message = 'Interrupted.') {
    super(message, ExitCode.interrupted);
  }
}

/** The reader of stdout has gone, as `head` does. That ends a command quietly. */
export class ClosedPipe extends Error {}
