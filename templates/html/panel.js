// The panel beside the page. The address says what it shows, so that a view can be sent, and Back closes it.

import { make, tool } from "./dom.js";
import { describeNumber, describePoints } from "./explanation.js";

/** @import { Data } from "./data.js" */
/** @import { Choice } from "./list.js" */

/**
 * @param {URLSearchParams} address
 * @returns {Choice}
 */
function readChoice(address) {
  const sort = /^(-?)([1-9]\d*)$/.exec(address.get("sort") ?? "");
  return {
    order: sort && { column: Number(sort[2]) - 1, isDescending: sort[1] === "-" },
    filter: address.get("filter") ?? "",
  };
}

/**
 * @param {string} name
 * @param {Choice} choice
 */
function addressOf(name, { order, filter } = { order: null, filter: "" }) {
  const address = new URLSearchParams({ explain: name });
  if (order) address.set("sort", `${order.isDescending ? "-" : ""}${order.column + 1}`);
  if (filter) address.set("filter", filter);
  return `#${address}`;
}

/**
 * Positions mean other points in another build, so an address also has a checksum of what they are.
 * @param {Data} data
 * @param {number[]} points
 */
function checksum(data, points) {
  let sum = 0;
  for (const letter of points.map((point) => data.explanations[point]?.point).join()) {
    sum = (31 * sum + letter.charCodeAt(0)) % 1_000_003;
  }
  return String(sum);
}

export class Panel {
  #element = make("aside", { id: "explanation", hidden: true, tabIndex: -1, role: "dialog", ariaLabel: "Explanation" });
  /** @type {Element | null} What had the focus before the panel took it. */
  #opener = null;
  #data;

  /** @param {Data} data */
  constructor(data) {
    this.#data = data;
    document.body.append(this.#element);
    addEventListener("popstate", () => this.#follow());
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && !this.#element.hidden) this.#go("#");
    });
  }

  /** @param {number[]} numbers the positions of explanations */
  open(numbers) {
    const [first, second] = numbers;
    if (second === undefined) this.#go(addressOf(this.#data.explanations[first].name));
    else this.#go(`#points=${numbers.join(".")}&check=${checksum(this.#data, numbers)}`);
  }

  /** Shows what the address of a page that was just opened asks for, beside the number that it is about. */
  start() {
    const number = this.#follow();
    this.#opener = document.querySelector(`main [data-explain="${number}"]`);
    this.#opener?.scrollIntoView({ block: "center" });
  }

  /** @param {string} address */
  #go(address) {
    if (address !== location.hash) history.pushState(null, "", address);
    this.#follow();
  }

  /** Gives the position of the explanation that it shows, or -1. */
  #follow() {
    const data = this.#data;
    const address = new URLSearchParams(location.hash.slice(1));
    const name = address.get("explain");
    const points = address.get("points")?.split(".").map(Number);
    const number = data.explanations.findIndex((explanation) => explanation.name === name);
    if (name !== null && number >= 0) {
      const remember = (/** @type {Choice} */ choice) => history.replaceState(null, "", addressOf(name, choice));
      this.#show(describeNumber(data, number, readChoice(address), remember));
    } else if (
      points?.every((point) => point in data.explanations) &&
      checksum(data, points) === address.get("check")
    ) {
      this.#show(describePoints(data, points));
    } else if (name !== null || points) {
      this.#show([
        make("p", {}, `This report has no ${name ?? "such points"}. The address may be from another build.`),
      ]);
    } else {
      this.#hide();
    }
    return number;
  }

  /** @param {HTMLElement[]} parts */
  #show(parts) {
    if (!this.#element.contains(document.activeElement)) this.#opener = document.activeElement;
    const close = tool("Close", () => this.#go("#"));
    this.#element.replaceChildren(close, ...parts);
    this.#element.hidden = false;
    this.#element.scrollTop = 0;
    this.#element.focus();
  }

  #hide() {
    if (this.#element.hidden) return;
    this.#element.hidden = true;
    this.#element.replaceChildren();
    if (this.#opener instanceof HTMLElement) this.#opener.focus({ preventScroll: true });
  }
}
