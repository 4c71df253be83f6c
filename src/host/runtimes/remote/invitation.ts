import { X509Certificate } from 'node:crypto';
import { renderUnicodeCompact } from 'uqr';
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
