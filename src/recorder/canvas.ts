// A canvas gets an ordinary texture, so that a page draws where there is no display, and its picture can be read.
import { type Resource, resourceOf } from './objects.js';
import { unrecorded, wrap } from './patch.js';
import { submit } from './read-back.js';

interface Sized {
  readonly width: number;
  readonly height: number;
}

interface Surface {
  readonly configuration: Required<Pick<GPUCanvasConfiguration, 'usage'>> & GPUCanvasConfiguration;
  texture?: GPUTexture;
  frame?: number;
}

const TYPE = 'GPUCanvasContext';

export class Canvases {
  /** Whether one is configured, and none has been drawn to. */
  areBlank: boolean | undefined;
  readonly #surfaces = new WeakMap<object, Surface>();
  readonly #contexts = new WeakMap<Resource, GPUCanvasContext>();

  constructor(
    private readonly isShown: boolean,
    private readonly frame: () => number,
  ) {}

  install(): void {
    wrap<GPUCanvasContext, [GPUCanvasConfiguration]>(TYPE, 'configure', (context, [given], configure) => {
      const { usage = GPUTextureUsage.RENDER_ATTACHMENT, viewFormats = [] } = given;
      const defaults = { alphaMode: 'opaque', colorSpace: 'srgb', toneMapping: { mode: 'standard' } } as const;
      const configuration = { ...defaults, ...given, usage, viewFormats: [...viewFormats] };
      if (this.isShown) configure({ ...configuration, usage: usage | GPUTextureUsage.COPY_DST });
      this.#surfaces.set(context.canvas, { configuration });
      this.areBlank ??= true;
    });
    wrap<GPUCanvasContext>(TYPE, 'unconfigure', (context, _, unconfigure) => {
      this.#surfaces.delete(context.canvas);
      unconfigure();
    });
    wrap<GPUCanvasContext>(TYPE, 'getConfiguration', ({ canvas }) => this.#surfaces.get(canvas)?.configuration ?? null);
    wrap<GPUCanvasContext>(TYPE, 'getCurrentTexture', (context, _, get) => {
      const surface = this.#surfaces.get(context.canvas);
      return surface ? this.#currentTexture(context, surface) : get();
    });
  }

  /** Comes after a submit that drew to a canvas's texture. */
  show(drawn: Resource): void {
    this.areBlank = false;
    const [context, texture] = [this.#contexts.get(drawn), drawn.asTexture];
    if (!this.isShown || !context || !texture) return;
    unrecorded(() =>
      submit(drawn.device, (encoder) =>
        encoder.copyTextureToTexture({ texture }, { texture: context.getCurrentTexture() }, [
          texture.width,
          texture.height,
        ]),
      ),
    );
  }

  /** Whether an image is a canvas whose picture went to a texture alone. */
  isHidden(image: object): boolean {
    return !this.isShown && this.#surfaces.has(image);
  }

  #currentTexture(context: GPUCanvasContext, surface: Surface): GPUTexture {
    const { width, height } = context.canvas as unknown as Sized;
    const { texture: last, configuration } = surface;
    if (last?.width === width && last.height === height && surface.frame === this.frame()) return last;
    const { device, format, usage, viewFormats } = configuration;
    const texture = device.createTexture({ label: 'canvas', size: [width, height], format, usage, viewFormats });
    const resource = resourceOf(texture) as Resource;
    resource.isCanvas = true;
    this.#contexts.set(resource, context);
    if (surface.frame !== this.frame()) last?.destroy();
    Object.assign(surface, { texture, frame: this.frame() });
    return texture;
  }
}
