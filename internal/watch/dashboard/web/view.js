import { radians } from "./format.js";

// View fits the floor into a canvas. After enter, its pen draws in game units with y upwards.
export class View {
  #origin;

  constructor({ pen, width, height }, { floor, width_units, height_units }) {
    this.pen = pen;
    this.left = Math.min(floor.left_units, 0);
    this.bottom = Math.min(floor.bottom_units, 0);
    this.width = Math.max(floor.right_units, width_units) - this.left;
    this.height = Math.max(floor.top_units, height_units) - this.bottom;
    // pixel is the size of one in game units.
    this.pixel = Math.max(this.width / width, this.height / height);
    this.#origin = {
      x: width / 2 - (this.left + this.width / 2) / this.pixel,
      y: height / 2 + (this.bottom + this.height / 2) / this.pixel,
    };
  }

  // enter also keeps the pen on the floor.
  enter() {
    const { pen, pixel } = this;
    pen.transform(1 / pixel, 0, 0, -1 / pixel, this.#origin.x, this.#origin.y);
    pen.beginPath();
    pen.rect(this.left, this.bottom, this.width, this.height);
    pen.clip();
    pen.lineJoin = "round";
  }

  // pointAt converts from CSS pixels in the canvas.
  pointAt(x, y) {
    return { x_units: (x - this.#origin.x) * this.pixel, y_units: (this.#origin.y - y) * this.pixel };
  }

  // at draws with the origin at a place, and y along a heading.
  at({ x_units, y_units }, heading, draw) {
    this.pen.save();
    this.pen.translate(x_units, y_units);
    this.pen.rotate(-radians(heading));
    draw();
    this.pen.restore();
  }

  // Lines thicken with the picture, so that they carry to the back of a room.
  stroke(colour, weight, dashes = []) {
    const unit = Math.max(this.pixel, this.width / 1000);
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: weight * unit });
    this.pen.setLineDash(dashes.map((dash) => dash * unit));
    this.pen.stroke();
  }

  fill(colour) {
    this.pen.fillStyle = colour;
    this.pen.fill();
  }

  // circle, box and path each begin a shape, for stroke or fill.
  circle(x, y, radius) {
    this.pen.beginPath();
    this.pen.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI);
    return this;
  }

  box(x, y, width, height, corner = 0) {
    this.pen.beginPath();
    this.pen.roundRect(x - width / 2, y - height / 2, width, height, corner);
    return this;
  }

  path(...points) {
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
    return this;
  }

  // textSize is in game units.
  get textSize() {
    return Math.max(11 * this.pixel, this.width / 62);
  }

  // text is centred on a place, or as near as keeps it on the floor.
  text(words, x, y, colour) {
    const { pen, pixel } = this;
    pen.save();
    Object.assign(pen, { font: `600 ${this.textSize / pixel}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle", fillStyle: colour });
    const half = (pen.measureText(words).width / 2 + 4) * pixel;
    pen.transform(pixel, 0, 0, -pixel, Math.max(this.left + half, Math.min(x, this.left + this.width - half)), y);
    pen.fillText(words, 0, 0);
    pen.restore();
  }
}
