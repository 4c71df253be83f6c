import { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { createSecureContext } from 'node:tls';
import { messageOf, UsageError } from '../../../base/errors.js';
import { readText } from '../../files/read-text.js';
import { type Address, LOOPBACK } from '../web/site.js';

export interface ListenFlags {
  readonly listen?: string;
  readonly cert?: string;
  readonly key?: string;
}

export interface RemoteAddress extends Address {
  /** The hosts to print links for, the likeliest first. */
  readonly hosts: readonly string[];
  readonly isSelfSigned: boolean;
}

const WILDCARDS = ['0.0.0.0', '::'];
const CERTIFICATE_DAYS = 7;

function parseListen(text: string): { host: string; port: number } {
  if (isIP(text)) return { host: text, port: 0 };
  const [, bracketed, plain, port = '0'] = /^(?:\[([\da-f:.]+)]|([a-z\d][\w.-]*))(?::(\d{1,5}))?$/i.exec(text) ?? [];
  const host = (bracketed ?? plain)?.toLowerCase();
  if (host && !/^[\d.]+$/.test(isIP(host) ? 'address' : host) && Number(port) < 2 ** 16)
    return { host, port: Number(port) };
  throw new UsageError(
    `--listen takes an address and perhaps a port, such as 0.0.0.0 or 192.168.1.5:8443, not ${JSON.stringify(text)}.`,
  );
}

function ownAddresses(): string[] {
  const all = Object.values(networkInterfaces()).flatMap((entries) => entries ?? []);
  return all.filter(({ internal, family }) => !internal && family === 'IPv4').map(({ address }) => address);
}

async function givenCertificate(certPath: string, keyPath: string): Promise<NonNullable<Address['tls']>> {
  const tls = { cert: await readText(certPath), key: await readText(keyPath) };
  try {
    createSecureContext(tls);
    new X509Certificate(tls.cert);
  } catch (error) {
    throw new UsageError(
      `--cert and --key take a certificate and its key, in PEM and without a passphrase: ${messageOf(error)}.`,
    );
  }
  return tls;
}

async function selfSigned(hosts: readonly string[]): Promise<NonNullable<Address['tls']>> {
  const { generate } = await import('selfsigned');
  const altNames = hosts.map((host) =>
    isIP(host) ? { type: 7 as const, ip: host } : { type: 2 as const, value: host },
  );
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'primbench' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notAfterDate: new Date(Date.now() + CERTIFICATE_DAYS * 86_400_000),
    extensions: [
      { name: 'subjectAltName', altNames },
      { name: 'extKeyUsage', serverAuth: true },
    ],
  });
  return { cert, key };
}

/** Browsers offer WebGPU only to localhost and over HTTPS, so any other address gets a certificate. */
export async function addressOf({ listen = LOOPBACK.host, cert, key }: ListenFlags): Promise<RemoteAddress> {
  if ((cert === undefined) !== (key === undefined)) throw new UsageError('--cert and --key go together. Give both.');
  const { host, port } = parseListen(listen);
  const [isLocal, isWildcard] = [LOOPBACK.answersTo(host), WILDCARDS.includes(host)];
  const addresses = isWildcard ? [...ownAddresses(), LOOPBACK.host] : [host];
  const names = [
    ...addresses,
    ...(isLocal || isWildcard ? ['localhost', LOOPBACK.host] : []),
    ...(isWildcard ? [hostname().toLowerCase()] : []),
  ];
  if (cert === undefined || key === undefined) {
    const tls = isLocal ? undefined : await selfSigned(names);
    return { host, port, tls, hosts: addresses, isSelfSigned: !isLocal, answersTo: (name) => names.includes(name) };
  }
  const tls = await givenCertificate(cert, key);
  const certificate = new X509Certificate(tls.cert);
  const certified = (name: string): boolean =>
    (isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name)) !== undefined;
  // A browser trusts the certificate only under a name that it has.
  const [, ownName] = /DNS:([\w.-]+)/.exec(certificate.subjectAltName ?? '') ?? [];
  const hosts = addresses.some(certified) || !ownName ? addresses : [ownName, ...addresses];
  return { host, port, tls, hosts, isSelfSigned: false, answersTo: (name) => names.includes(name) || certified(name) };
}
