// The place in a stack, as in main.js?v=2:10:4, is no part of the query.
const VALUE = String.raw`[^\s'"\x60]*?(?=(?::\d+){0,2}\)?(?:[\s'"\x60]|$))`;
const OF_URL = new RegExp(String.raw`(?<=\b(?:https?|wss?)://[^\s?#]{1,2000})[?#]${VALUE}`, 'gi');
const OF_PATH = new RegExp(String.raw`(?<=\S)[?#][^\s=?#'"]{1,200}=${VALUE}`, 'g');
const USER_INFO = /(?<=\b(?:https?|wss?):\/\/)[^\s/?#]*@/gi;

/** A text whose URLs, absolute or relative, have lost their credentials, queries and fragments. */
export function withoutQueries(text: string): string {
  return /[?#@]/.test(text) ? text.replace(USER_INFO, '').replace(OF_URL, '').replace(OF_PATH, '') : text;
}
