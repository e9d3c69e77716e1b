// Text reaches the page only through textContent and text nodes, so a bot's name or log can never become markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// setText leaves equal text alone, which spares the layout, a selection and a screen reader.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// showText hides a node that has nothing to say.
export function showText(node, text) {
  node.hidden = !text;
  setText(node, text || "");
}

let toastTimer;

export function toast(text) {
  showText($("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => showText($("toast"), ""), 5000);
}

// surface clears a canvas and matches it to the screen's pixels. Its pen draws in CSS pixels.
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}
