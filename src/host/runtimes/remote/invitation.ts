import { X509Certificate } from 'node:crypto';
import { renderUnicodeCompact } from 'uqr';
import { PASS } from '../../../protocol/link.js';
import type { RemoteAddress } from './address.js';

/** What the terminal shows while it waits for a visitor. `urls` are those of the address's hosts. */
export function invitation({ tls, isSelfSigned }: RemoteAddress, [url = '', ...others]: readonly string[]): string {
  const fingerprint = tls && new X509Certificate(tls.cert).fingerprint256;
  return [
    renderUnicodeCompact(url, { border: 2 }),
    `Open this link in the browser to measure, and tap Start:\n  ${url}`,
    others.length > 0 && `From another network:\n  ${others.join('\n  ')}`,
    !tls && 'Only this machine can reach it. For a phone, add --listen 0.0.0.0, or forward the port with adb reverse.',
    isSelfSigned &&
      `The browser will warn of its self-signed certificate. Its SHA-256 fingerprint is\n  ${fingerprint}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** What it shows when another browser asks for the visitor's place. */
export function handover(urls: readonly string[], pass: string): string {
  const links = urls.map((url) => `${url}?${PASS}=${pass}`);
  return [
    renderUnicodeCompact(links[0] ?? '', { border: 2 }),
    `Another browser asks to take this run over. If it is yours, on the same device, open this link in it:`,
    ...links.map((link) => `  ${link}`),
  ].join('\n');
}
