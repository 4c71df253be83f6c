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
  /** Images that were made from a canvas whose picture is hidden. */
  readonly #copies = new WeakSet<object>();
  readonly #contexts = new WeakMap<Resource, GPUCanvasContext>();

  constructor(
    private readonly isShown: boolean,
    private readonly frame: () => number,
    private readonly omitted: Set<string>,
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
    if (!this.isShown) this.#followCopies();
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

  /** Comes before WebGPU reads an image. */
  noteRead(image: object): void {
    if (this.#isHidden(image))
      this.omitted.add('An image that was copied from a WebGPU canvas is blank. With --headed it has its picture.');
  }

  /** Whether an image is, or was made from, a canvas whose picture went to a texture alone. */
  #isHidden(image: object): boolean {
    return !this.isShown && (this.#surfaces.has(image) || this.#copies.has(image));
  }

  #followCopies(): void {
    const follow = <Copy extends object>(image: object, copy: Copy): Copy => {
      if (this.#isHidden(image)) this.#copies.add(copy);
      return copy;
    };
    for (const type of ['CanvasRenderingContext2D', 'OffscreenCanvasRenderingContext2D']) {
      wrap<{ canvas: object }, [object]>(type, 'drawImage', ({ canvas }, args, draw) => {
        follow(args[0], canvas);
        return draw(...args);
      });
    }
    wrap<object, [], object>('OffscreenCanvas', 'transferToImageBitmap', (canvas, _, take) => follow(canvas, take()));
    type Create = (image: object, ...rest: unknown[]) => Promise<object>;
    const create = (Reflect.get(globalThis, 'createImageBitmap') as Create | undefined)?.bind(globalThis);
    const createImageBitmap: Create = async (image, ...rest) => follow(image, await (create as Create)(image, ...rest));
    if (create) Object.assign(globalThis, { createImageBitmap });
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
