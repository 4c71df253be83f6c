import type { Plugin } from '../api/plugin.js';
import { asPlugin } from '../plan/as-plugin.js';
import { isCaptureModule } from '../protocol/capture.js';
import { shaderIn } from '../protocol/shader-file.js';

/** The plugin that a module's default export is, or that a shader or a capture becomes. */
export async function pluginOf(exported: unknown): Promise<Plugin> {
  if (isCaptureModule(exported)) return (await import('./plugin.js')).capturePlugin(exported);
  const shader = shaderIn(exported);
  return shader ? (await import('../shader/plugin.js')).shaderPlugin(shader) : asPlugin(exported);
}
