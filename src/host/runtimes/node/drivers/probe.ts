import { tryAdapter } from '../find-adapter.js';
import type { Environment } from '../launch.js';

export interface FoundAdapter {
  readonly name: string;
  readonly is_software: boolean;
}

/** The adapter that a worker with these added variables opens, or what its driver said instead. */
export async function probeAdapter(env: Environment, signal?: AbortSignal): Promise<FoundAdapter | string> {
  const result = await tryAdapter(env, undefined, signal);
  if (!result.connection) return result.output.slice(0, 4).join('\n');
  await result.connection.close();
  return { name: result.machine.name, is_software: result.machine.isSoftware };
}
