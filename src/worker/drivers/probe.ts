import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';

export interface FoundAdapter {
  readonly name: string;
  readonly is_software: boolean;
}

export type Probe =
  | { readonly adapter: FoundAdapter }
  /** `fatal`: WebGPU itself did not load, so no driver can help. */
  | { readonly problem: string; readonly fatal?: boolean };

/** The adapter on which a new process with these added variables gets a device, or why it gets none. */
export async function probeAdapter(env: Record<string, string>): Promise<Probe> {
  const child = fileURLToPath(new URL('probe-child.js', import.meta.url));
  const options = { env, ipc: true, nodeOptions: [], reject: false, timeout: 60_000, killSignal: 'SIGKILL' } as const;
  const { ipcOutput, stderr, timedOut } = await execaNode(child, options);
  return (ipcOutput[0] as Probe | undefined) ?? { problem: `The driver ${timedOut ? 'hung' : 'crashed'}. ${stderr}` };
}
