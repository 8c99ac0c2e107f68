// <line-chart data-chart="..."> draws what charts.py describes, with uPlot.
"use strict";

const FEW_POINTS = 12; // a curve this short gets dots, since a line of one point would not show
const WIDE_RANGE = 30; // largest / smallest, above which a logarithmic axis helps
const CHART_FONT = "12px system-ui, sans-serif";

function remembered(make) {
  const made = new Map();
  return (...key) => made.get(String(key)) ?? made.set(String(key), make(...key)).get(String(key));
}

const formatter = remembered(
  (notation, digits) => new Intl.NumberFormat("en-US", { notation, maximumSignificantDigits: digits }),
);

/** A canvas knows no CSS variables, so the browser is asked what they come to in this theme. */
const themeColour = remembered((variable, opacity, _isDark) => {
  const probe = document.body.appendChild(element("span", { style: `color: var(${variable})` }));
  const [red, green, blue] = getComputedStyle(probe).color.match(/[\d.]+/g);
  probe.remove();
  return `rgb(${red} ${green} ${blue} / ${opacity})`;
});
const colourOf = (variable, opacity = 1) => themeColour(variable, opacity, preferences.isOn("theme"));

const dashesOf = remembered((place) => {
  const lengths = getComputedStyle(document.body).getPropertyValue(`--dashes-${place}`).split(",");
  return place ? lengths.map((length) => length * devicePixelRatio) : [];
});

function formatNumber(value, digits = 4) {
  const size = Math.abs(value);
  const notation = size >= 1e4 ? "compact" : size && size < 1e-3 ? "scientific" : "standard";
  return formatter(notation, digits).format(value).replace("E", "e");
}

/** Rounding never makes a share look like all or none when it is not. */
function formatShare(share, digits = 3) {
  const text = formatter("standard", digits).format(100 * share);
  return text === "100" && share < 1 - 1e-9 ? formatShare(share, digits + 1) : `${text}%`;
}

/** With as many digits as it takes to tell the ticks apart. */
function tickLabels(ticks, format) {
  for (let digits = 3; ; digits++) {
    const labels = ticks.map((tick) => format(tick, digits));
    if (new Set(labels).size === labels.length || digits === 15) return labels;
  }
}

/** Powers of ten, with 3 between them if the range is short. */
function logTicks(low, high) {
  const decades = Math.log10(high / low);
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power += Math.ceil(decades / 5)) {
    ticks.push(...(decades < 2.5 ? [1, 3] : [1]).map((times) => times * 10 ** power));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

function extent(values) {
  const positive = values.filter((value) => value > 0);
  return [Math.min(...positive), Math.max(...positive)];
}

class LineChart extends HTMLElement {
  static observedAttributes = ["data-chart"];

  connectedCallback() {
    this.readout ??= this.appendChild(element("div", { class: "readout" }));
    this.onThemeChange = () => this.draw();
    document.addEventListener("themechange", this.onThemeChange);
    this.observers = [
      new ResizeObserver(() => this.clientWidth !== this.plot?.width && this.draw()),
      // A live page redraws only what is in view, to leave the processor to the run.
      new IntersectionObserver((entries) => {
        this.isInView = entries.at(-1).isIntersecting;
        if (this.isInView && this.isStale) this.draw();
      }),
    ];
    for (const observer of this.observers) observer.observe(this);
  }

  disconnectedCallback() {
    document.removeEventListener("themechange", this.onThemeChange);
    for (const observer of this.observers) observer.disconnect();
    this.plot?.destroy();
    this.plot = null;
  }

  attributeChangedCallback() {
    this.isStale = true;
    if (this.isInView) this.draw();
  }

  draw() {
    if (!this.clientWidth || !this.checkVisibility()) return;
    this.isStale = false;
    const chart = (this.chart = JSON.parse(this.dataset.chart));
    const { scales, axes, floor } = this.frame(chart);
    const [tables, series, bands] = [[], [{}], []];
    const add = (curve, values, style) => {
      tables.push([curve.x, values.map((value) => (value === 0 ? floor : value))]);
      series.push({ spanGaps: true, points: { show: false }, ...style });
    };
    for (const curve of chart.curves) {
      const variable = `--series-${curve.colour % 6}`;
      if (curve.low) {
        for (const edge of [curve.high, curve.low]) add(curve, edge, { stroke: "transparent" });
        bands.push({ series: [series.length - 2, series.length - 1], fill: colourOf(variable, 0.18) });
      }
      const stroke = colourOf(variable, curve.faint ? 0.6 : 1);
      add(curve, curve.y, {
        stroke,
        width: curve.faint ? 1 : 2.2,
        dash: curve.faint ? [] : dashesOf(curve.colour % 5),
        points: { show: curve.x.length <= FEW_POINTS && !curve.faint, size: 6, fill: stroke },
      });
    }
    // New figures go into the old plot, unless they change its looks or its logarithmic axes.
    const looks = JSON.stringify([this.clientWidth, chart.along, chart.scale, series, scales]);
    if (this.plot && looks === this.looks && !scales.x.distr && !scales.y.distr) {
      this.plot.setData(uPlot.join(tables));
      return;
    }
    this.looks = looks;
    this.plot?.destroy();
    const options = {
      width: this.clientWidth,
      height: this.clientHeight,
      padding: [10, 18, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
      hooks: { setCursor: [(plot) => this.describe(plot, this.chart)], draw: [(plot) => this.markStages(plot, this.chart)] },
      ...{ scales, axes, series, bands },
    };
    this.plot = new uPlot(options, uPlot.join(tables), this);
  }

  /** The scales and axes. A logarithmic scale has no 0, so that is drawn at `floor`. */
  frame({ along, scale, curves }) {
    const grid = { stroke: colourOf("--line"), width: 1 };
    const common = { stroke: colourOf("--soft"), font: CHART_FONT, grid, ticks: { show: false }, gap: 4 };
    const format = scale.endsWith("share") ? formatShare : formatNumber;
    const x = { time: false, range: (_, low, high) => (low < high ? [low, high] : [0, 2 * high || 1]) };
    const y = {};
    const across = {
      ...common,
      ...{ label: along, labelFont: CHART_FONT, labelSize: 18, size: 22, space: 42 },
      incrs: Array.from({ length: 48 }, (_, at) => [1, 2, 5][at % 3] * 10 ** Math.floor(at / 3)),
      values: (_, ticks) => tickLabels(ticks, formatNumber),
    };
    const up = {
      ...common,
      values: (_, ticks) => tickLabels(ticks, format),
      size: (_, labels) => 14 + 7.5 * Math.max(2, ...(labels ?? []).map((label) => label.length)),
    };
    let floor = 0;
    if (scale === "share") y.range = [0, 1];
    else if (scale !== "number") y.range = (_, low, high) => [0, 1.08 * high || 1];
    if (scale === "log share") {
      const keepAll = (_, ticks) => ticks;
      const [first, last] = extent(curves.flatMap((curve) => curve.x));
      if (last > WIDE_RANGE * first) {
        Object.assign(x, { distr: 3, range: () => [first, last] });
        Object.assign(across, { splits: () => logTicks(first, last), filter: keepAll, incrs: undefined, space: 1 });
      }
      const [least, most] = extent(curves.flatMap((curve) => [...curve.y, ...(curve.low ?? [])]));
      if (most > WIDE_RANGE * least) {
        floor = least / 3;
        Object.assign(y, { distr: 3, range: () => [floor, 1] });
        Object.assign(up, { splits: () => [floor, ...logTicks(0.9 * least, 1)], filter: keepAll, space: 1 });
        up.values = (_, ticks) => ticks.map((tick) => (tick === floor ? "none" : formatShare(tick)));
      }
    }
    return { scales: { x, y }, axes: [across, up], floor };
  }

  markStages({ ctx, bbox, valToPos }, { marks }) {
    ctx.fillStyle = colourOf("--edge");
    for (const mark of marks) ctx.fillRect(valToPos(mark, "x", true), bbox.top, devicePixelRatio, bbox.height);
  }

  /** Lists each curve's figure at the pointer. */
  describe(plot, { along, scale, curves }) {
    const at = plot.data[0][plot.cursor.idx];
    const format = scale.endsWith("share") ? formatShare : formatNumber;
    const lines = curves
      .filter(({ x }) => x[0] <= at && at <= x.at(-1))
      .map(({ name, x, y }) => `${name}: ${format(y[x.findLastIndex((value) => value <= at)])}`);
    const place = `${along}: ${Math.round(at).toLocaleString("en-US")}`;
    this.readout.textContent = lines.length ? [place, ...lines].join("\n") : "";
  }
}

customElements.define("line-chart", LineChart);
