import { isObject, tryParse } from '../json/value';

/** The first text among a call's arguments is nearly always its path, command or query. */
export function gistOfCall(json: string): string {
  const value = tryParse(json);
  if (!isObject(value)) return json;
  const values = Object.values(value);
  const words = values.find(
    (field) => typeof field === 'string' || (Array.isArray(field) && field.every((word) => typeof word === 'string')),
  );
  return Array.isArray(words) ? words.join(' ') : typeof words === 'string' ? words : values.length > 0 ? json : '';
}
