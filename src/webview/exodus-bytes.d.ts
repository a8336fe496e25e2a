// The pages import the service's types, and the service this package, whose own types would bring Node's globals here.
export function latin1toString(bytes: Uint8Array): string;
