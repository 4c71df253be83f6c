/** `adapter.info` as plain data. Each runtime fills it in its own way, and a browser may leave all the text empty. */
export interface AdapterInfo {
  readonly vendor: string;
  readonly architecture: string;
  readonly device: string;
  readonly description: string;
  /** Only Chrome has it, under its developer flag. */
  readonly driver?: string;
  readonly isFallbackAdapter: boolean;
}

/** Which adapter it is, in the same words for every runtime. */
export interface Identity {
  readonly name: string;
  readonly vendor: string;
  readonly architecture: string;
  readonly driver: string;
  readonly isSoftware: boolean;
  /** Its PCI device id, where the runtime tells it. */
  readonly deviceId?: number;
}

export const UNNAMED = 'unnamed adapter';

export const PCI_VENDORS: Readonly<Record<string, number>> = {
  amd: 0x1002,
  intel: 0x8086,
  nvidia: 0x10de,
  apple: 0x106b,
  arm: 0x13b5,
  qualcomm: 0x5143,
  'img-tec': 0x1010,
  samsung: 0x144d,
  broadcom: 0x14e4,
  google: 0x1ae0,
  microsoft: 0x1414,
  mesa: 0x10005,
};

// Deno does not flag these as fallback adapters.
const SOFTWARE = /llvmpipe|lavapipe|softpipe|swiftshader|basic render|\bwarp\b|software/i;

export const isSoftwareName = (name: string): boolean => SOFTWARE.test(name);

const numberIn = (text: string): number | undefined => (/^(0x[\da-f]+|\d+)$/i.test(text) ? Number(text) : undefined);

export function infoOf(info: GPUAdapterInfo): AdapterInfo {
  const { vendor, architecture, device, description, driver, isFallbackAdapter } = info as AdapterInfo;
  return { vendor, architecture, device, description, driver, isFallbackAdapter: Boolean(isFallbackAdapter) };
}

export function identityOf(info: AdapterInfo): Identity {
  const { device, description } = info;
  // Dawn calls Mesa's device 0 "software", but Mesa's driver for Apple's GPUs has the same ids as lavapipe.
  const architecture = info.architecture === 'software' && !info.isFallbackAdapter ? '' : info.architecture;
  const [vendorId, deviceId] = [numberIn(info.vendor), numberIn(device)];
  const vendor = Object.keys(PCI_VENDORS).find((name) => PCI_VENDORS[name] === vendorId) ?? info.vendor;
  // Dawn on Node has the name in `device` and the driver in `description`. The others have the name there.
  const isNamedByDevice = device !== '' && deviceId === undefined;
  const name = (isNamedByDevice ? device : description) || `${vendor} ${architecture}`.trim() || UNNAMED;
  return {
    name,
    vendor: vendor === 'mesa' && /^apple\b/i.test(name) ? 'apple' : vendor,
    architecture,
    driver: isNamedByDevice ? description : (info.driver ?? ''),
    isSoftware: info.isFallbackAdapter || isSoftwareName(`${name} ${architecture}`),
    ...(deviceId && { deviceId }),
  };
}

const ALWAYS_INTEGRATED = ['apple', 'arm', 'qualcomm', 'img-tec', 'samsung', 'broadcom'];

/** Whether a GPU shares the host's memory. WebGPU does not say, so this goes by its maker and name. */
export function isIntegrated({ vendor, name, architecture }: Identity): boolean {
  if (vendor === 'intel') return !/hp/.test(architecture) && !/\b([ab]\d{2,3}m?|dg\d|flex|max)\b/i.test(name);
  if (vendor === 'amd') return /radeon\W*(tm\W*)?(graphics|\d{3}m|\d{4}s|vega\W\d{1,2}\Wgraphics)/i.test(name);
  return ALWAYS_INTEGRATED.includes(vendor);
}
