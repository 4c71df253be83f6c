import { ON_OUT_OF_MEMORY, type WatchedDevice } from '../../../primitives/src/support/memory-watch.js';
import type { ShaderMistakes } from '../../protocol/ending.js';
import { codeOf } from '../observe/registry.js';
import { DeviceError, OutOfMemory } from '../row/errors.js';

// Running out of memory causes validation errors too, so it comes first.
const FILTERS: readonly GPUErrorFilter[] = ['out-of-memory', 'validation', 'internal'];
const CLEARED =
  'primbench destroys what a row made when the row ends. If this is from an earlier row, as in the pool of a library, ' +
  'give the plugin keepResources: true, or pass the resource to state.keep().';

/** Interleaving WebGPU's silent errors into exceptions. Rejected work leaves old timestamps behind, so ask before reading any. */
export class ErrorScopes {
  /** Whether the runner has destroyed what some row made. */
  hasCleared = false;
  #loss: string | undefined;
  #caughtByLibrary: GPUError | undefined;
  #shaders: GPUShaderModule[] = [];

  constructor(private readonly device: WatchedDevice) {
    void device.lost.then(({ message }) => this.noteLoss(message));
    device[ON_OUT_OF_MEMORY] = (error) => (this.#caughtByLibrary ??= error);
  }

  noteLoss(reason: string): void {
    this.#loss ??= reason;
  }

  noteShader(shader: GPUShaderModule): void {
    this.#shaders.push(shader);
  }

  open(): void {
    for (const filter of FILTERS.toReversed()) this.device.pushErrorScope(filter);
  }

  /** Ends the scopes, and gives the first error in them. */
  async close(): Promise<DeviceError | undefined> {
    const shaders = this.#shaders.splice(0);
    const [uncaught, ...others] = await Promise.all(FILTERS.map(() => this.device.popErrorScope().catch(() => null)));
    const memory = uncaught ?? this.#caughtByLibrary;
    this.#caughtByLibrary = undefined;
    if (this.#loss !== undefined) return new DeviceError(`The device was lost: ${this.#loss.trim()}`);
    if (memory) return new OutOfMemory(`The device ran out of memory: ${memory.message.trim().split('\n')[0]}`);
    const error = others.find(Boolean);
    if (!error) return undefined;
    const shader = /WGSL|shader/i.test(error.message) ? await firstRefused(shaders) : undefined;
    // Firefox's error says only that a shader was refused.
    const isVague = /Shader module creation failed/.test(error.message);
    // Deno's internal errors say nothing.
    const told = error.message ?? 'The driver failed, as when it cannot compile a shader.';
    const message = (isVague && shader?.messages.map((each) => each.message).join('\n')) || told;
    const advice = this.hasCleared && /destroyed/i.test(message) ? `\n${CLEARED}` : '';
    return new DeviceError(`WebGPU error: ${message.trim().replace(/\n{2,}/g, '\n')}${advice}`, shader);
  }

  /** Gives the first error since the last time, and goes on watching. */
  take(): Promise<DeviceError | undefined> {
    const closing = this.close();
    this.open();
    return closing;
  }

  async check(): Promise<void> {
    const error = await this.take();
    if (error) throw error;
  }
}

/** Only the module knows the line and the cause. */
async function firstRefused(shaders: readonly GPUShaderModule[]): Promise<ShaderMistakes | undefined> {
  for (const shader of shaders) {
    const { messages } = await shader.getCompilationInfo();
    const first = messages.findIndex(({ type }) => type === 'error');
    if (first < 0) continue;
    return {
      code: codeOf(shader),
      messages: messages.slice(first).map(({ type, message, lineNum, linePos, length }) => ({
        type,
        message,
        line: lineNum,
        column: linePos,
        length,
      })),
    };
  }
  return undefined;
}
