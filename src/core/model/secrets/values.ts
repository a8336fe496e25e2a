// Whether a value that stands in a secret's place is one, or is code or a gap to be filled in.

/** A variable, a gap to be filled in, or what is masked already. */
const PLACEHOLDER =
  /^(?:\$[{(?]|\$[A-Za-z_]+$|\$[A-Z_\d]+\b|%\w|\{|<|\[|\(|\+\w+\)?$|\*+$|(?:[a-z_]+[_-])?x{3,}$|[a-z_-]*\.{3}|…|(?:true|false|null|nil|none|undefined|redacted|bearer|basic)$|your(?:[_-]|$))/i;
const CODE = /^[\w.]+[([]|^(?:process\.env|os\.)|^[~.]{0,2}\/[\w.-]+\/|^\d{1,5}$/;
const CHANGE_OF_CLASS = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g;

export function isPlaceholder(value: string): boolean {
  // Variables have their own letter case.
  return (
    PLACEHOLDER.test(value) &&
    !(/^(?:[$%]\w|[[({<][^\])}>]+$)/.test(value) && !/^%\w+%$/.test(value) && /[a-z]/.test(value) && /\d/.test(value))
  );
}

export function looksRandom(value: string): boolean {
  return (
    value.length >= 8 &&
    ((/\d/.test(value) && /[a-z]/i.test(value)) || (value.match(/[a-z][A-Z]/g) ?? []).length * 5 > value.length)
  );
}

/** Letters and digits alternate as they do in no name, not even one such as "base64Url2". */
export function looksGenerated(value: string): boolean {
  return /\d/.test(value) && (value.match(CHANGE_OF_CLASS) ?? []).length >= Math.max(4, value.length / 6);
}

export function isCode(value: string): boolean {
  return CODE.test(value) && (!looksGenerated(value) || /^[~.]{0,2}\/[a-z.]+\/|[()\]],?$/.test(value));
}

/** In source code, what follows "token =" is mostly a variable, a type or a call. */
export function isLiteral(value: string, lead: string): boolean {
  const isPassword = /pass|pwd/i.test(lead);
  if (/["']$/.test(lead)) return isPassword || (value.length >= 8 && !isCode(value));
  if (isCode(value)) return false;
  if (lead.endsWith('`')) return looksRandom(value);
  if (/^[&*]?[A-Za-z_]\w*(?:\.[A-Za-z_]\w{0,24})+[)}]*$|[()]$/.test(value)) return false;
  // As in a connection string or a YAML file.
  const isSetting =
    /^(?:password|passwd|pwd)(?:=|: )$/i.test(lead) && !/^(?:str(?:ing)?|any|pass\w*|[a-z]+[A-Z_][A-Za-z_]*)\W*$/.test(value);
  return looksRandom(value) || (isPassword && /\d/.test(value)) || isSetting;
}
