import { unescaped } from '../../../base/mask-secrets.js';

// git runs this in a shell, whose printf starts no process.
const HELPER = '!f() { printf "username=%s\\npassword=%s\\n" "$PRIMBENCH_GIT_USER" "$PRIMBENCH_GIT_PASSWORD"; }; f';
// npm takes a plain https URL at one of these for a repository, unless it names a tarball.
const HOSTED = /^https:\/\/([^/]*@)?(www\.)?(github\.com|gitlab\.com|bitbucket\.org)\/[^/]+\/[^/?]+\/?(#.*)?$/;

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * npm puts a repository's URL on git's command line. So this takes the user and the password out of it, and gives the
 * environment in which git finds them for that repository alone. Any other URL stays as it is.
 */
export function withGitCredentials(spec: string): { url: string; env?: NodeJS.ProcessEnv } {
  const address = spec.replace(/^git\+/, '');
  if (!(/^git\+https?:/.test(spec) || HOSTED.test(spec)) || !URL.canParse(address)) return { url: spec };
  const { protocol, host, pathname, search, hash, username, password } = new URL(address);
  if (username === '' && password === '') return { url: spec };

  // npm may add the ending.
  const repository = `${protocol}//${host}${pathname.replace(/(\.git)?\/?$/, '')}`;
  const settings = [repository, `${repository}.git`].flatMap((scope) => [
    // An empty helper sets the user's own aside. Without a password they go first, as they may know one.
    password ? `credential.${scope}.helper=` : `credential.${scope}.username=${unescaped(username)}`,
    `credential.${scope}.helper=${HELPER}`,
  ]);
  return {
    url: `git+${protocol}//${host}${pathname}${search}${hash}`,
    env: {
      GIT_CONFIG_PARAMETERS: [process.env.GIT_CONFIG_PARAMETERS, ...settings.map(quoted)].filter(Boolean).join(' '),
      PRIMBENCH_GIT_USER: unescaped(username),
      PRIMBENCH_GIT_PASSWORD: unescaped(password),
    },
  };
}
