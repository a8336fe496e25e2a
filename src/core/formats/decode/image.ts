import { imageDimensionsFromData } from 'image-dimensions';
import { asObject, asText, type JsonObject } from '../../json/value';
import type { Image } from '../../transcript/message';

/** PNG, GIF and WebP state their size at once. A JPEG may put its metadata first. */
const HEAD_LENGTHS = [128, 8192, 262_144];
const DATA_URL = /^data:([\w/+.-]*)(?:;[\w=.-]+)*?;base64,/;

/** An image block of any provider. */
export function decodeImage(block: JsonObject): Image {
  const source = asObject(block.source ?? block.image_url);
  const url = asText(source.url ?? block.image_url ?? block.url ?? block.uri);
  const inline = DATA_URL.exec(url?.slice(0, 200) ?? '');
  const base64 = inline ? url?.slice(inline[0].length) : asText(source.data ?? block.data);
  const detail = asText(source.detail ?? block.detail);
  if (base64 === undefined) return { url: url ?? asText(source.file_id ?? block.file_id), detail };
  return { mediaType: inline?.[1] ?? asText(source.media_type ?? block.media_type), base64, detail, ...sizeOfImage(base64) };
}

export function sizeOfImage(base64: string): Pick<Image, 'width' | 'height'> {
  for (const length of HEAD_LENGTHS) {
    try {
      const binary = atob(base64.slice(0, length));
      const bytes = new Uint8Array(binary.length);
      for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
      const size = imageDimensionsFromData(bytes);
      if (size && size.width > 0 && size.height > 0) return { width: size.width, height: size.height };
    } catch {
      // Not base64, or a header that is cut short: the size stays unknown.
    }
    if (length >= base64.length) break;
  }
  return {};
}
