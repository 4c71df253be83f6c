import { existsSync } from 'node:fs';
import { join } from 'node:path';

const LAYER = 'vulkan/implicit_layer.d/VkLayer_MESA_device_select.json';

/** The PCI address that `DRI_PRIME` leaves Vulkan with. Without the `!`, or without Mesa's layer, it binds nothing. */
export function pinnedCard(root: string): string | undefined {
  const { DRI_PRIME = '', NODEVICE_SELECT, MESA_VK_DEVICE_SELECT } = process.env;
  const [, domain, bus, device, unit] = /^pci-([\da-f]{4})_([\da-f]{2})_([\da-f]{2})_(\d)!$/.exec(DRI_PRIME) ?? [];
  if (!domain || NODEVICE_SELECT !== undefined || MESA_VK_DEVICE_SELECT !== undefined) return undefined;
  const hasLayer = ['usr/share', 'usr/local/share', 'etc'].some((folder) => existsSync(join(root, folder, LAYER)));
  return hasLayer ? `${domain}:${bus}:${device}.${unit}` : undefined;
}
