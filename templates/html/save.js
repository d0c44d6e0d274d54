// Getting things out of the page: text to the clipboard, and a figure as a file.

import { draw, make, tool } from "./dom.js";

const PIXELS_PER_POINT = 300 / 72.27;
const SAYS_COPIED_MS = 1500;

/**
 * @param {string} label
 * @param {() => string} text
 */
export function copyTool(label, text) {
  return tool(label, async (button) => {
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      // A page from plain HTTP has no clipboard, and a browser may refuse it.
      const field = make("textarea", { value: text(), readOnly: true, ariaLabel: "Text to copy" });
      button.after(field);
      field.select();
      field.addEventListener("blur", () => field.remove());
      return;
    }
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), SAYS_COPIED_MS);
  });
}

/**
 * The picture as it is shown, on white.
 * @param {SVGSVGElement} picture
 */
function svgAddress(picture) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  const { width, height } = picture.viewBox.baseVal;
  copy.setAttribute("width", `${width.toFixed(2)}pt`);
  copy.setAttribute("height", `${height.toFixed(2)}pt`);
  copy.removeAttribute("style");
  copy.prepend(draw("rect", { width: "100%", height: "100%", fill: "#fff" }));
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
}

/**
 * @param {SVGSVGElement} picture
 * @param {string} name
 */
export function saveSvg(picture, name) {
  make("a", { href: svgAddress(picture), download: `${name}.svg` }).click();
}

/**
 * @param {SVGSVGElement} picture
 * @param {string} name
 */
export async function savePng(picture, name) {
  const image = make("img", { src: svgAddress(picture) });
  await image.decode();
  const { width, height } = picture.viewBox.baseVal;
  const canvas = make("canvas", {
    width: Math.ceil(width * PIXELS_PER_POINT),
    height: Math.ceil(height * PIXELS_PER_POINT),
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  make("a", { href: canvas.toDataURL("image/png"), download: `${name}.png` }).click();
}
