// One panel of a picture: where its places lie, and zooming it.

import { draw, findAll } from "./dom.js";
import { ticksIn, withTicks } from "./ticks.js";

/** @import { AxisData, PanelData } from "./data.js" */
/** @import { Span } from "./ticks.js" */
/** @typedef {{x: number, y: number}} Spot In the picture's own lengths, with y downwards. */

const WHOLE = { from: 0, to: 1 };
/** Places are stored to a hundredth of a point, which a deeper zoom would show. */
const NARROWEST = 0.01;
const TICK_SIZE = 7;
const LONGEST_TICK = 24;

/**
 * @param {number} a
 * @param {number} b
 * @returns {Span}
 */
function spanBetween(a, b) {
  const length = Math.max(Math.abs(a - b), NARROWEST);
  const from = Math.min(Math.max(0, (a + b - length) / 2), 1 - length);
  return { from, to: from + length };
}

export class Plot {
  /** @type {Span} */
  #across = WHOLE;
  /** @type {Span} */
  #up = WHOLE;
  /** @type {Map<SVGPathElement, string>} Each path as it was before any zoom. */
  #paths = new Map();
  /** What stands in for the axes while it is zoomed. */
  #axes = draw("g", { "font-size": TICK_SIZE, class: "zoomed" });
  #picture;
  #clip;
  #selector;

  /**
   * @param {SVGSVGElement} picture
   * @param {SVGRectElement} area
   * @param {PanelData} data
   * @param {number} nth its position in the picture
   * @param {string} clip an id that is free
   */
  constructor(picture, area, data, nth, clip) {
    this.#picture = picture;
    this.#clip = clip;
    this.#selector = `[data-panel="${nth}"]`;
    this.data = data;
    this.area = {
      x: area.x.baseVal.value,
      y: area.y.baseVal.value,
      width: area.width.baseVal.value,
      height: area.height.baseVal.value,
    };
  }

  get isZoomed() {
    return this.#across !== WHOLE;
  }

  /**
   * @param {Spot} spot
   * @param {number} margin
   */
  holds({ x, y }, margin) {
    const { area } = this;
    return (
      Math.abs(x - area.x - area.width / 2) <= area.width / 2 + margin &&
      Math.abs(y - area.y - area.height / 2) <= area.height / 2 + margin
    );
  }

  /**
   * Where a place of the panel lies now.
   * @param {number} across
   * @param {number} up
   * @returns {Spot}
   */
  spotOf(across, up) {
    const share = (/** @type {Span} */ { from, to }, /** @type {number} */ at) => (at - from) / (to - from);
    const { x, y, width, height } = this.area;
    return { x: x + share(this.#across, across) * width, y: y + (1 - share(this.#up, up)) * height };
  }

  /**
   * Fills the plot with what lies between two corners.
   * @param {Spot} a
   * @param {Spot} b
   */
  zoom(a, b) {
    const within = (/** @type {Span} */ { from, to }, /** @type {number} */ share) =>
      from + (to - from) * Math.min(1, Math.max(0, share));
    const { x, y, width, height } = this.area;
    this.#across = withTicks(
      this.data.x,
      spanBetween(within(this.#across, (a.x - x) / width), within(this.#across, (b.x - x) / width)),
    );
    this.#up = withTicks(
      this.data.y,
      spanBetween(within(this.#up, 1 - (a.y - y) / height), within(this.#up, 1 - (b.y - y) / height)),
    );
  }

  reset() {
    this.#across = WHOLE;
    this.#up = WHOLE;
  }

  /**
   * Labels are placed for the whole plot, so they go with a zoom or with a series.
   * @param {boolean} hasAllSeries
   */
  showLabels(hasAllSeries) {
    for (const label of this.#picture.querySelectorAll(`[data-part=labels]${this.#selector}`)) {
      label.setAttribute("display", hasAllSeries && !this.isZoomed ? "inline" : "none");
    }
  }

  /** @param {boolean} isAnyZoomed whether this plot or another of its picture is */
  redraw(isAnyZoomed) {
    // A shared axis is read from a neighbour, which may no longer have the same scale.
    const hasOwnTicks = this.isZoomed || (isAnyZoomed && this.data.sharesY);
    const { x, y, width, height } = this.area;
    const move = (/** @type {string} */ _, /** @type {string} */ oldX, /** @type {string} */ oldY) => {
      const spot = this.spotOf((Number(oldX) - x) / width, 1 - (Number(oldY) - y) / height);
      return `${spot.x.toFixed(2)} ${spot.y.toFixed(2)}`;
    };
    for (const path of findAll(this.#picture, `[data-part=marks]${this.#selector} > path`, SVGPathElement)) {
      const places = this.#paths.get(path) ?? String(path.getAttribute("d"));
      this.#paths.set(path, places);
      path.setAttribute("d", places.replace(/([-\d.]+) ([-\d.]+)/g, move));
      path.setAttribute("clip-path", this.isZoomed ? `url(#${this.#clip})` : "none");
    }
    for (const element of this.#picture.querySelectorAll(`[data-part=axes]${this.#selector}`)) {
      element.setAttribute("display", hasOwnTicks ? "none" : "inline");
    }
    this.#axes.replaceChildren();
    if (!hasOwnTicks) return;
    this.#axes.append(draw("clipPath", { id: this.#clip }, draw("rect", this.area)));
    this.#axes.append(draw("rect", { ...this.area, fill: "none", stroke: "#222", "stroke-width": 0.5 }));
    this.#picture.append(this.#axes);
    this.#addTicksBelow();
    this.#addTicksBeside(this.data.y, x, 1);
    if (this.data.right) this.#addTicksBeside(this.data.right, x + width, -1);
  }

  /**
   * Leaves out a tick whose label would run into another.
   * @param {string} line
   * @param {string} label
   * @param {Record<string, string | number>} place
   */
  #addTick(line, label, place) {
    const others = findAll(this.#axes, "text", SVGTextElement).map((text) => text.getBBox());
    const halo = { stroke: "#fff", "stroke-width": 2, "paint-order": "stroke" };
    const text = draw(
      "text",
      { ...place, ...halo },
      label.length > LONGEST_TICK ? `${label.slice(0, LONGEST_TICK)}…` : label,
    );
    this.#axes.append(text);
    const own = text.getBBox();
    const touches = (/** @type {DOMRect} */ other) =>
      own.x < other.x + other.width + 2 &&
      other.x < own.x + own.width + 2 &&
      own.y < other.y + other.height &&
      other.y < own.y + own.height;
    if (others.some(touches)) text.remove();
    else this.#axes.prepend(draw("path", { d: line, stroke: "#0002", "stroke-width": 0.4 }));
  }

  #addTicksBelow() {
    const { y, height } = this.area;
    for (const { at, label } of ticksIn(this.data.x, this.#across)) {
      const { x } = this.spotOf(at, 0);
      this.#addTick(`M${x} ${y}v${height + 2}`, label, { x, y: y + height + 2 + TICK_SIZE, "text-anchor": "middle" });
    }
  }

  /**
   * They stand inside the plot, as the room outside was measured for other numbers.
   * @param {AxisData} axis
   * @param {number} edge
   * @param {1 | -1} inwards
   */
  #addTicksBeside(axis, edge, inwards) {
    for (const { at, label } of ticksIn(axis, this.#up)) {
      const { y } = this.spotOf(0, at);
      const place = { x: edge + 2 * inwards, y: y + TICK_SIZE / 3, "text-anchor": inwards > 0 ? "start" : "end" };
      this.#addTick(`M${edge} ${y}h${inwards > 0 ? this.area.width : -2}`, label, place);
    }
  }
}
