import jsQR from "jsqr";

/** What a camera would read from this element, as it is on the screen. */
export async function scan(element) {
  const png = (await element.screenshot()).toString("base64");
  const { pixels, width, height } = await element.evaluate(async (_, png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const { width, height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return { pixels: canvas.getImageData(0, 0, width, height).data, width, height };
  }, png);
  return jsQR(pixels, width, height)?.data;
}
