// One page of a figure: pointing at it, hiding its series, zooming and saving it.

import { draw, find, findAll, make, numberAt, tool } from "./dom.js";
import { Plot } from "./plot.js";
import { seriesAlone, targetAt } from "./pointing.js";
import { savePng, saveSvg } from "./save.js";

/** @import { PictureData } from "./data.js" */
/** @import { Panel } from "./panel.js" */
/** @import { Spot } from "./plot.js" */
/** @import { Target } from "./pointing.js" */
/** @import { Tip } from "./tip.js" */

const PHONE = "screen and (max-width: 40rem)";
/** In the picture's lengths. A shorter drag is a click. */
const SHORTEST_DRAG = 4;

export class Picture {
  /** @type {Set<number | null>} */
  #hidden = new Set();
  /** @type {Plot[]} */
  #plots = [];
  /** @type {{plot: Plot, start: Spot} | null} */
  #drag = null;
  /** The points that the last tap named. */
  #tapped = "";
  #ring = draw("circle", { r: 3.5, fill: "none", stroke: "#000", "stroke-width": 0.7, "pointer-events": "none" });
  #band = draw("rect", { fill: "#0072b222", stroke: "#0072b2", "stroke-width": 0.5, "pointer-events": "none" });
  #reset = tool("Reset", () => this.#showAll());
  /** The series that the legend has no room for. */
  #others = make("div", { className: "tools" });
  #figure;
  #svg;
  #data;
  #panel;
  #tip;

  /**
   * @param {HTMLElement} figure
   * @param {PictureData} data
   * @param {Panel} panel
   * @param {Tip} tip
   */
  constructor(figure, data, panel, tip) {
    this.#figure = figure;
    this.#svg = find(figure, "svg", SVGSVGElement);
    this.#data = data;
    this.#panel = panel;
    this.#tip = tip;
    const asSvg = tool("Save SVG", () => saveSvg(this.#svg, data.name));
    const asPng = tool("Save PNG", () => savePng(this.#svg, data.name));
    figure.after(this.#others, make("div", { className: "tools" }, asSvg, asPng, this.#reset));
    figure.addEventListener("pointerdown", (event) => this.#press(event));
    figure.addEventListener("pointermove", (event) => this.#move(event));
    figure.addEventListener("pointerup", (event) => this.#release(event));
    figure.addEventListener("pointerleave", ({ pointerType }) => {
      // A finger leaves as soon as it is lifted.
      if (pointerType !== "touch") this.#point(null);
    });
    this.#adopt();
    if (data.narrow) this.#followWidth(figure.innerHTML, data.narrow);
  }

  /**
   * Both are SVG that benchtex wrote.
   * @param {string} wide
   * @param {string} narrow
   */
  #followWidth(wide, narrow) {
    const phone = matchMedia(PHONE);
    const choose = () => {
      this.#figure.innerHTML = phone.matches ? narrow : wide;
      this.#adopt();
    };
    phone.addEventListener("change", choose);
    if (phone.matches) choose();
  }

  #adopt() {
    this.#svg = find(this.#figure, "svg", SVGSVGElement);
    const areas = findAll(this.#svg, ".plot", SVGRectElement);
    const id = this.#figure.dataset.picture;
    this.#plots = areas.map((area, nth) => new Plot(this.#svg, area, this.#data.panels[nth], nth, `clip${id}-${nth}`));
    for (const entry of findAll(this.#svg, "text[data-part=legend]", SVGElement)) {
      const series = Number(entry.dataset.series);
      Object.assign(entry, { tabIndex: 0, role: "button" });
      entry.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        this.#toggle(series);
      });
    }
    this.#listOthers();
    this.#refresh();
  }

  #listOthers() {
    this.#others.replaceChildren();
    for (const [series, name] of this.#data.series.entries()) {
      const marks = this.#svg.querySelector(`[data-part=marks][data-series="${series}"]`);
      if (!name || !marks || this.#svg.querySelector(`[data-part=legend][data-series="${series}"]`)) continue;
      const button = tool(name, () => this.#toggle(series));
      button.dataset.series = String(series);
      button.style.borderLeft = `8px solid ${marks.getAttribute("stroke") ?? marks.getAttribute("fill")}`;
      button.addEventListener("pointerenter", () => this.#point(seriesAlone(series)));
      button.addEventListener("pointerleave", () => this.#point(null));
      this.#others.append(button);
    }
  }

  #showAll() {
    this.#hidden.clear();
    for (const plot of this.#plots) plot.reset();
    this.#redraw();
  }

  #redraw() {
    const isAnyZoomed = this.#plots.some((plot) => plot.isZoomed);
    for (const plot of this.#plots) plot.redraw(isAnyZoomed);
    this.#refresh();
  }

  /** @param {number} series */
  #toggle(series) {
    if (!this.#hidden.delete(series)) this.#hidden.add(series);
    this.#point(null);
    this.#refresh();
  }

  /** These are attributes and not styles, so that a saved picture has them too. */
  #refresh() {
    for (const element of findAll(this.#svg, "[data-series]", SVGElement)) {
      const isHidden = this.#hidden.has(Number(element.dataset.series));
      if (element.dataset.part === "marks") element.setAttribute("display", isHidden ? "none" : "inline");
      else element.setAttribute("text-decoration", isHidden ? "line-through" : "none");
    }
    for (const button of [...this.#svg.querySelectorAll("[role=button]"), ...this.#others.children]) {
      button.ariaPressed = String(!this.#hidden.has(Number(button.getAttribute("data-series"))));
    }
    for (const plot of this.#plots) plot.showLabels(this.#hidden.size === 0);
    this.#reset.hidden = this.#hidden.size === 0 && !this.#plots.some((plot) => plot.isZoomed);
  }

  /** @param {PointerEvent} event */
  #spotOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse());
  }

  /** @param {PointerEvent} event */
  #legendAt(event) {
    const found = numberAt(event, "series");
    return found?.element.getAttribute("data-part") === "legend" ? found.number : null;
  }

  /**
   * @param {PointerEvent} event
   * @returns {Target | null}
   */
  #targetOf(event) {
    const plain = seriesAlone(numberAt(event, "series")?.number ?? null);
    if (this.#legendAt(event) !== null) return plain;
    const spot = this.#spotOf(event);
    const pixel = this.#svg.viewBox.baseVal.width / this.#svg.getBoundingClientRect().width;
    const plot = this.#plots.find((plot) => plot.holds(spot, 3));
    const near = plot ? targetAt(plot, this.#hidden, spot, pixel) : null;
    const area = numberAt(event, "explain");
    if (area && !near?.spot) return { ...plain, explanations: [area.number] };
    return near;
  }

  /**
   * Lets a target stand out, or nothing.
   * @param {Target | null} target
   */
  #point(target) {
    const series = target?.series ?? null;
    for (const element of findAll(this.#svg, "[data-series]", SVGElement)) {
      element.classList.toggle("faint", series !== null && Number(element.dataset.series) !== series);
    }
    this.#figure.classList.toggle("pointed", target !== null);
    this.#ring.remove();
    if (target?.spot) {
      this.#ring.setAttribute("transform", `translate(${target.spot.x} ${target.spot.y})`);
      this.#svg.append(this.#ring);
    }
    if (!target) this.#tip.hide();
  }

  /** @param {PointerEvent} event */
  #name(event) {
    const target = this.#targetOf(event);
    this.#point(target);
    if (target) this.#tip.show(target.series === null ? "" : this.#data.series[target.series], target, event);
    return target;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const start = this.#spotOf(event);
    const plot = this.#plots.find((plot) => plot.holds(start, 3));
    this.#drag = plot && event.pointerType !== "touch" && event.button === 0 ? { plot, start } : null;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (event.pointerType === "touch") return;
    const start = event.buttons === 1 ? this.#drag?.start : null;
    const end = this.#spotOf(event);
    if (!start || Math.min(Math.abs(end.x - start.x), Math.abs(end.y - start.y)) < SHORTEST_DRAG) {
      this.#band.remove();
      this.#name(event);
      return;
    }
    this.#point(null);
    this.#figure.setPointerCapture(event.pointerId);
    this.#band.setAttribute("x", String(Math.min(start.x, end.x)));
    this.#band.setAttribute("y", String(Math.min(start.y, end.y)));
    this.#band.setAttribute("width", String(Math.abs(end.x - start.x)));
    this.#band.setAttribute("height", String(Math.abs(end.y - start.y)));
    this.#svg.append(this.#band);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const drag = this.#drag;
    this.#drag = null;
    if (event.button !== 0) return;
    const legend = this.#legendAt(event);
    if (drag && this.#band.isConnected) {
      this.#band.remove();
      drag.plot.zoom(drag.start, this.#spotOf(event));
      this.#redraw();
    } else if (legend !== null) {
      this.#toggle(legend);
    } else {
      this.#choose(event);
    }
  }

  /**
   * A finger cannot hover, so its first tap names a point, and its second explains it.
   * @param {PointerEvent} event
   */
  #choose(event) {
    const explanations = this.#name(event)?.explanations ?? [];
    const isAsked = event.pointerType !== "touch" || this.#tapped === explanations.join();
    this.#tapped = explanations.join();
    if (explanations.length === 0 || !isAsked) return;
    this.#tapped = "";
    this.#point(null);
    this.#panel.open(explanations);
  }
}
