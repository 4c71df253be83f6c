// A video's frame becomes a texture, whose view is bound in the place of the external texture.
import { type Resource, resourceOf } from './objects.js';
import { unrecorded, wrap } from './patch.js';

/** A video element, or a VideoFrame. */
type Source = Partial<Record<'videoWidth' | 'videoHeight' | 'displayWidth' | 'displayHeight', number>>;

export function wrapVideo(frame: () => number): void {
  const latest = new WeakMap<Source, { texture: GPUTexture; frame: number }>();
  wrap<GPUDevice, [GPUExternalTextureDescriptor]>('GPUDevice', 'importExternalTexture', (device, [descriptor]) => {
    const { label = 'video', colorSpace = 'srgb' } = descriptor;
    const source = descriptor.source as Source;
    const size = [source.videoWidth ?? source.displayWidth ?? 0, source.videoHeight ?? source.displayHeight ?? 0];
    const { TEXTURE_BINDING, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
    const usage = TEXTURE_BINDING | COPY_DST | RENDER_ATTACHMENT;
    const texture = device.createTexture({ label, size, format: 'rgba8unorm', usage });
    unrecorded(() =>
      device.queue.copyExternalImageToTexture({ source: descriptor.source }, { texture, colorSpace }, size),
    );
    (resourceOf(texture) as Resource).isBlank = false;
    // What was imported from an element expires with its frame. That of a VideoFrame lives as long as that does.
    const last = latest.get(source);
    if (last && last.frame !== frame() && 'videoWidth' in source) last.texture.destroy();
    latest.set(source, { texture, frame: frame() });
    return texture.createView();
  });
}
